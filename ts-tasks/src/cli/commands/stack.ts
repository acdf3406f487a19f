import { initStack } from '../../deploy/init-stack.js'
import { OWN_BUCKET } from '../../deploy/stack-settings.js'
import { S3Store } from '../../lake/s3-store.js'
import { realContext } from '../context.js'

export async function stackInitCommand(volumes: string): Promise<void> {
  const { settings, project } = await realContext()
  await initStack(volumes, settings, project)
}

export async function stackBucketCommand(): Promise<void> {
  const { lake, home } = (await realContext()).settings
  const isOwn = lake.kind === 's3' && lake.bucket === OWN_BUCKET && process.env.AWS_ENDPOINT_URL
  if (isOwn) await new S3Store(lake.bucket, lake.prefix, home).ensureBucket()
}
