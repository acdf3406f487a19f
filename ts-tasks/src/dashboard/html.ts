import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { packagePath } from '../support/paths.js'
import type { Snapshot } from './snapshot.js'

const allowed = (source: string) => `'sha256-${hash('sha256', source, 'base64')}'`

/** The whole page. Only a served one may make a request, and only to its own server. */
export async function renderHtml(snapshot: Snapshot, { isServed }: { isServed: boolean }): Promise<string> {
  const script = await readFile(packagePath('dist/page/main.js'), 'utf8')
  const style = await readFile(packagePath('dist/page/style.css'), 'utf8')
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    ...(isServed ? ["connect-src 'self'"] : []),
  ]
  // With no "<" left in it, no text can end the element.
  const data = JSON.stringify(snapshot).replaceAll('<', '\\u003c')
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>ethlake</title>
<style>${style}</style>
</head>
<body${isServed ? ' data-served' : ''}>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="snapshot">${data}</script>
<script>${script}</script>
</body>
</html>
`
}
