/** What the two ways to read a range of blocks have in common. */
import type { Endpoint } from '../../rpc/endpoint.js'
import type { Node, Probed } from '../../rpc/node.js'
import { IncompleteError } from '../../support/errors.js'
import type { Interval } from '../../support/intervals.js'
import type { Header } from '../../verify/blocks.js'
import type { Part } from './decode.js'
import type { RangeSize } from './range-size.js'
import type { Workers } from './workers.js'

/** One endpoint, perhaps with a recorder in front. */
export type Line = Pick<Endpoint, 'send' | 'sendTogether'>

export interface Slice {
  parts: Part[]
  replyBytes: number
  /** In the reply to `eth_getLogs`. */
  logs?: number
  /** Every block's, where the range was read block by block. */
  headers?: Header[]
}

export interface Cut {
  range: Interval
  /** The range, cut where chunks end. */
  sections: Interval[]
  endsChunk: boolean
}

/** Reads one job's ranges from one endpoint. */
export interface SliceReader {
  size: RangeSize
  read(line: Line, cut: Cut): Promise<Slice>
}

export interface ReaderContext {
  node: Node
  workers: Workers
  innerRequestSize?: number
}

/** A check has failed in a way that casts doubt on more than the reply at hand. */
export class DoubtError extends IncompleteError {
  constructor(
    message: string,
    readonly doubted: Interval,
    /** The endpoint that was caught giving wrong logs. */
    readonly culprit?: Probed,
  ) {
    super(message)
  }
}
