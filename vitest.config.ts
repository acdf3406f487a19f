import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['ts-tasks/test/**/*.test.ts'],
    globalSetup: 'ts-tasks/test/support/global-setup.ts',
    maxWorkers: 2,
    // Most of these cases wait on a node's backoff, not on the processor.
    maxConcurrency: 8,
    silent: 'passed-only',
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
})
