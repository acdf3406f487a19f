import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { getAddress } from 'viem'
import { expect, test } from 'vitest'
import { loadLabels } from '../../src/config/labels.js'
import { WBTC_CONTRACTS } from '../../src/config/mainnet.js'
import { UsageError } from '../../src/support/errors.js'
import { tempFolder } from '../support/workspace.js'

const DESK = `0x${'ab'.repeat(20)}`
const BINANCE = '0x28c6c06298d514db089934071355e5743bf21d60'
const HEADER = 'address,name,category\n'
const CLEAN = `${HEADER}${DESK},"Café, Inc.",fund\n${BINANCE},Binance 14,exchange\n`

function load(content) {
  const labels = join(tempFolder(), 'mine.csv')
  if (content !== undefined) writeFileSync(labels, content)
  return loadLabels({ labels })
}

test('the built-in labels are credited, and spell each name one way', async () => {
  const labels = await loadLabels({})
  expect(labels.map(({ address }) => address)).toEqual(expect.arrayContaining(Object.values(WBTC_CONTRACTS)))
  expect(labels.filter(({ source, category }) => source === 'labels.csv' || !category)).toEqual([])
  const names = [...new Set(labels.map(({ name }) => name))]
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length)
  expect(labels.filter(({ name }) => name === 'CoinList')).toHaveLength(2)
})

test.each([
  ['clean', CLEAN],
  ['a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['semicolons', `sep=;\naddress;name;category\n${DESK};Café, Inc.;fund\n${BINANCE};Binance 14;exchange`],
  ['tabs, and no category', `address\tname\tcategory\n${DESK}\tCafé, Inc.\tfund\n${BINANCE}\tBinance 14\t\n`],
  [
    'other headings',
    `"Category","Label","ADDRESS"\nFund,"Café, Inc.",${DESK}\nExchange,Binance 14,${BINANCE}`,
  ],
  ['a title and blank rows', `My labels\n\n${CLEAN.replaceAll('\n', '\n,,\n\n')}`],
  ['spaces and checksums', CLEAN.replace(`${DESK},`, ` ${getAddress(DESK)} , `)],
  ['a row given twice', `${CLEAN}${BINANCE},Binance 14,exchange`],
])('%s', async (_, content) => {
  const labels = await load(content)
  expect(labels).toHaveLength((await loadLabels({})).length + 1)
  expect(labels.filter(({ source }) => source === 'mine.csv')).toEqual([
    { address: BINANCE, name: 'Binance 14', category: 'exchange', source: 'mine.csv' },
    { address: DESK, name: 'Café, Inc.', category: 'fund', source: 'mine.csv' },
  ])
})

test.each([
  ['There is no file', undefined],
  ['does not begin with a header', `${DESK},Desk,fund`],
  ['line 1 has no column "name"', `address,owner\n${DESK},Desk`],
  ['line 1 has two columns for the name', 'address,name,label\n'],
  ['line 5 has the address "9.8E+47"', `${CLEAN}\n9.8E+47,Desk,fund`],
  ['line 2 has no name', `${HEADER}${DESK},,fund`],
  ['line 2 has a value under no heading', `${HEADER}${DESK},Acme, Inc.,fund`],
  ['line 3 has a stray quote', `Title\n${HEADER}${DESK},"Acme,fund\n${BINANCE},Binance,exchange\n`],
  ['line 2 is not UTF-8', Buffer.from(CLEAN, 'latin1')],
  [`lines 2 and 4 give ${DESK} different labels`, `${CLEAN}${getAddress(DESK)},Other,fund`],
  ['larger than 1 MiB', CLEAN.repeat(10_000)],
])('refused: %s', async (message, content) => {
  const error = await load(content).catch((error) => error)
  expect(error).toBeInstanceOf(UsageError)
  expect(error.message).toContain(message)
})
