/** Building blocks for a replay node's `intercept`. */
import { notFound } from './replay-node.js'

export const refusal = (message, status = 200) => ({ status, error: { code: -32000, message } })

export const on = (method, change) => (call, answer) =>
  call.method === method ? change(call, answer) : undefined

export const onLogs = (change) => on('eth_getLogs', (call, answer) => change(call.range, answer))

/** Changes the list that `eth_getLogs` gives. */
export const editLogs = (edit) => onLogs((range, answer) => ({ result: edit(answer(), range) }))

export const dropLogs = (isDropped) =>
  editLogs((logs) => logs.filter((log) => !isDropped(Number(log.blockNumber), log)))

/** Changes the result of a call about one block. */
export const editAt = (method, block, edit) =>
  on(method, ({ params }, answer) => (Number(params[0]) === block ? { result: edit(answer()) } : undefined))

export const withoutReceipts = ({ method }) => (method.includes('Receipt') ? notFound(method) : undefined)

/** The first that has something to say replies. */
export const anyOf =
  (...intercepts) =>
  (call, answer) => {
    for (const intercept of intercepts) {
      const reply = intercept(call, answer)
      if (reply) return reply
    }
    return undefined
  }

export function atFirst(times, intercept) {
  let left = times
  return (call, answer) => {
    const reply = left > 0 ? intercept(call, answer) : undefined
    if (reply) left--
    return reply
  }
}
