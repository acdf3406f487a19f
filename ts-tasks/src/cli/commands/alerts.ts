export async function alertsCommand(_flags: object): Promise<void> {
  throw new Error('Not built yet')
}
