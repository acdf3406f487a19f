import { UNISWAP_V4 } from '../../../config/mainnet.js'
import type { Column } from '../../../datasets/dataset.js'
import { logs } from '../../../datasets/logs.js'
import type { RpcLog } from '../../../datasets/replies.js'
import { rowsOf } from '../../../files/cells.js'
import type { Manifest } from '../../../lake/documents.js'
import type { Lake } from '../../../lake/lake.js'
import { storedBatches } from '../mend.js'

export interface StoredLog extends RpcLog {
  topics: string[]
  data: string
  transactionHash: string
  blockNumber: number
  blockTimestamp: number
}

const V2_SWAP = '0xd78ad95fa46c994b6551d0da85fc275fe613ce37657fb8d5e3d130840159d822'
const V3_SWAP = '0xc42079f94a6350d7e6235f29174924f928cc2ac818eb64fed8004e115fbcca67'
const V4_SWAP = '0x40e9cecb9f5f1f1c5b9c97dec2917b7ee92e57ba5563708daca94dd84ad7112f'
const V4_INITIALIZE = '0xdd466e674ea557f56295e2d0218a125ea4b4f0f6f3307b95f85e6110838d6438'

/** The address or id of the pool that a log would be a swap in. */
export function swapPoolOf({ address, topics: [event, id] }: RpcLog): string | undefined {
  if (event === V2_SWAP || event === V3_SWAP) return address
  return event === V4_SWAP && address === UNISWAP_V4.poolManager ? id?.toString() : undefined
}

export const isV4Creation = ({ address, topics }: RpcLog): boolean =>
  address === UNISWAP_V4.poolManager && topics[0] === V4_INITIALIZE

export async function storedLogs(
  lake: Lake,
  file: Manifest,
  keeps: (log: RpcLog) => unknown,
): Promise<StoredLog[]> {
  const columns = logs.columns as Column[]
  const kept: StoredLog[] = []
  for (const batch of file.rows > 0 ? await storedBatches(lake, file, columns) : []) {
    for (const cells of rowsOf(batch, columns)) {
      const cell = <T>(name: string) => cells[columns.findIndex((column) => column.name === name)] as T
      const log: StoredLog = {
        address: cell('address'),
        topics: ['topic0', 'topic1', 'topic2', 'topic3'].flatMap((name) => cell<string | null>(name) ?? []),
        data: cell('data'),
        blockNumber: cell('block_number'),
        blockHash: cell('block_hash'),
        blockTimestamp: cell('block_timestamp'),
        transactionHash: cell('transaction_hash'),
        transactionIndex: cell('transaction_index'),
        logIndex: cell('log_index'),
      }
      if (keeps(log)) kept.push(log)
    }
  }
  return kept
}
