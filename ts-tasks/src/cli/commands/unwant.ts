import { Lake } from '../../lake/lake.js'
import { blocksNamed } from '../../sources/rpc/block-syntax.js'
import { describe, subtract } from '../../support/intervals.js'
import { realContext } from '../context.js'

export async function unwantCommand({ blocks }: { blocks: string[] }): Promise<void> {
  const lake = await Lake.open((await realContext()).settings)
  const record = await lake.existingRecord()
  const unwanted = blocksNamed(blocks, record.wanted)
  await lake.claim(record, (current) => ({ ...current, wanted: subtract(current.wanted, unwanted) }))
  console.log(`Wanted: ${describe((await lake.existingRecord()).wanted, 20)}`)
}
