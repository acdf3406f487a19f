export async function exportCommand(_flags: object): Promise<void> {
  throw new Error('Not built yet')
}
