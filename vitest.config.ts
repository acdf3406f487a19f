import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

/** Started first, so that no core idles while the last of them ends. */
const LONGEST = /\/(images|airflow|analytics|package|run)\.test\.ts$/

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONGEST.test(moduleId))
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a))
  }
}

export default defineConfig({
  test: {
    include: ['ts-tasks/test/**/*.test.ts'],
    globalSetup: 'ts-tasks/test/support/global-setup.ts',
    // One more than two cores keeps them busy while a test waits on a server.
    maxWorkers: 3,
    // Most of these cases wait on a node's backoff, not on the processor.
    maxConcurrency: 8,
    sequence: { sequencer: LongestFirst },
    tags: [{ name: 'extended', description: 'Slow, rare cases, which "npm run test:extended" runs' }],
    silent: 'passed-only',
    testTimeout: 400_000,
    hookTimeout: 400_000,
  },
})
