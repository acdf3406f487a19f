import cliProgress from 'cli-progress'
import { counted, log } from './log.js'

export interface Progress extends Disposable {
  readonly rows: number
  advance(blocks: number, rows: number): void
  /** For work that has to be done again. */
  restart(blocksLeft: number): void
}

const LOG_EVERY_MS = 10_000

export function describeSeconds(seconds: number): string {
  if (seconds < 120) return `${Math.ceil(seconds)} s`
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`
}

/** A bar on a terminal, and a plain line now and then elsewhere. */
export function startProgress(totalBlocks: number): Progress {
  const started = performance.now()
  let [blocks, rows] = [0, 0]

  function summary(): string {
    const seconds = (performance.now() - started) / 1000
    const rate = `${counted(Math.round(rows / (seconds || 1)), 'row')}/s`
    const left = blocks > 0 ? `, ${describeSeconds((seconds * (totalBlocks - blocks)) / blocks)} left` : ''
    return `${Math.min(100, Math.floor((100 * blocks) / totalBlocks))}%, ${counted(rows, 'row')}, ${rate}${left}`
  }

  // The bar draws nothing unless stderr is a terminal.
  const bar = new cliProgress.SingleBar({
    barsize: 20,
    clearOnComplete: true,
    linewrap: true,
    format: (options, { progress }) => `[${cliProgress.Format.BarFormat(progress, options)}] ${summary()}`,
  })
  bar.start(totalBlocks, 0)
  const lines = process.stderr.isTTY ? undefined : setInterval(() => log(summary()), LOG_EVERY_MS)
  return {
    get rows() {
      return rows
    },
    advance(moreBlocks, moreRows) {
      blocks += moreBlocks
      rows += moreRows
      bar.update(blocks)
    },
    restart(blocksLeft) {
      blocks = Math.min(blocks, Math.max(0, totalBlocks - blocksLeft))
    },
    [Symbol.dispose]() {
      clearInterval(lines)
      bar.stop()
    },
  }
}
