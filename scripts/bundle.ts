// Bundles the three programs and the dashboard page. Loading a few files instead of hundreds halves the start-up of each command and thread.
import { build } from 'esbuild'
import manifest from '../package.json' with { type: 'json' }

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
  // These look for their own files, or are large and seldom used. All else is bundled, so an install needs none of it.
  external: Object.keys(manifest.dependencies),
  // Bundled CommonJS packages still call require for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
})

// The page's script and style, which each dashboard file holds inline. ECharts' licence notices go with them.
await build({
  entryPoints: ['ts-tasks/src/dashboard/page/main.ts', 'ts-tasks/src/dashboard/page/style.css'],
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  target: ['chrome120', 'firefox120', 'safari17'],
  banner: {
    js: '/*! Includes Apache ECharts (Apache-2.0, The Apache Software Foundation) and ZRender (BSD-3-Clause, Baidu Inc.) */',
  },
  logLevel: 'warning',
})
