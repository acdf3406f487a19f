/** Resolves on Ctrl-C or SIGTERM. The listeners stay, since libraries end the process when they find theirs alone. */
export const untilStopped = (): Promise<unknown> =>
  new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve))
