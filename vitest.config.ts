import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['ts-tasks/test/**/*.test.ts'],
    globalSetup: 'ts-tasks/test/support/global-setup.ts',
    // One more than two cores keeps them busy while a test waits on a server.
    maxWorkers: 3,
    // Most of these cases wait on a node's backoff, not on the processor.
    maxConcurrency: 8,
    silent: 'passed-only',
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
})
