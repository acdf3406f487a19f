import { existsSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { packagePath } from '../../src/support/paths.js'

const folder = packagePath('../shared/mainnet')

export const hasMainnet = existsSync(folder)

function read(chain, number, name) {
  const path = `${folder}/${chain}/${number}/${name}.json.gz`
  return existsSync(path) ? JSON.parse(gunzipSync(readFileSync(path)).toString()) : undefined
}

export const realReceipts = (number) => read('ethereum', number, 'receipts')

/** The recorded blocks that have their receipts, in the form that the replay node serves. */
export function realBlocks(chain = 'ethereum', keep = (_number) => true) {
  return JSON.parse(readFileSync(`${folder}/index.json`, 'utf8'))
    .blocks.filter((entry) => entry.chain === chain && entry.complete && keep(entry.number))
    .sort((a, b) => a.number - b.number)
    .map(({ number }) => ({
      number,
      block: read(chain, number, 'block'),
      receipts: read(chain, number, 'receipts'),
      traces: read(chain, number, 'trace_block'),
      callTraces: read(chain, number, 'call_traces'),
    }))
}
