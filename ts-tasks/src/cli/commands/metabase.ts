export async function metabaseCommand(): Promise<void> {
  throw new Error('Not built yet')
}
