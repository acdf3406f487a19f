export async function dashboardCommand(_flags: object): Promise<void> {
  throw new Error('Not built yet')
}
