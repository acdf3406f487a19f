// Bundles the three programs. Loading a few files instead of hundreds halves the start-up of each command and thread.
import { build } from 'esbuild'

await build({
  entryPoints: {
    ethlake: 'ts-tasks/src/cli/main.ts',
    worker: 'ts-tasks/src/sources/rpc/worker.ts',
    supervisor: 'ts-tasks/src/warehouse/supervisor.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  // These look for their own files, or are large and seldom used.
  external: ['parquet-wasm', 'piscina', 'fs-native-extensions', 'write-file-atomic', '@aws-sdk/*', 'execa'],
  // Bundled CommonJS packages still call require for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
})
