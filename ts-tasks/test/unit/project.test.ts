import { expect, test } from 'vitest'
import { DEFAULT_PROJECT, parseProject } from '../../src/config/project.js'

const USDC = '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48'
const CLEAN = `tokens:\n  - WBTC\n  - address: ${USDC}\n    start_block: 6082465\n`

test.each([
  ['clean', CLEAN],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['blank lines and comments', `# mine\n\n${CLEAN.replaceAll('\n', ' # note\n\n')}contracts:\n`],
  ['quotes and other case', CLEAN.replace('WBTC', '"wbtc"').replace(USDC, `'${USDC.toUpperCase()}'`)],
  ['grouped digits', CLEAN.replace('6082465', '6,082,465')],
])('%s', (_, text) => {
  expect(parseProject(text).tokens).toEqual([
    ...DEFAULT_PROJECT.tokens,
    { address: USDC.toLowerCase(), startBlock: 6082465 },
  ])
})

test.each(['', '# nothing yet\n', 'tokens:\n'])('%j is the WBTC project', (text) => {
  expect(parseProject(text)).toEqual(DEFAULT_PROJECT)
})

test.each([
  ['token: []', 'ethlake.yaml has the unknown key "token". Use tokens, contracts, datasets, labels, alerts.'],
  ['tokens: WBTC', 'ethlake.yaml: tokens is "WBTC". Give a list, each item after a dash.'],
  [
    'tokens: [{adress: 0x1}]',
    'tokens[0] has the unknown key "adress". Use address, start_block, symbol, decimals, price_feed, whale_amount.',
  ],
  ['tokens: [USDC]', 'tokens[0].address is "USDC". Give 0x and 40 hex digits.'],
  ['contracts: [{name: Pool}]', 'contracts[0].address is missing.'],
  [
    `tokens: [{address: ${USDC}, decimals: 99}]`,
    'tokens[0].decimals is 99. Give a whole number from 0 to 36.',
  ],
  [`tokens: [{address: ${USDC}, start_block: 6.082}]`, 'tokens[0].start_block is "6.082"'],
  [`tokens: [${USDC}]\ncontracts: [${USDC}]`, 'twice'],
  ['tokens:\n\t- WBTC', 'ethlake.yaml is not valid YAML: Tabs are not allowed as indentation at line 2'],
  ['tokens: []\ntokens: []', 'Map keys must be unique'],
])('%j is refused', (text, message) => {
  expect(() => parseProject(text)).toThrow(message)
})
