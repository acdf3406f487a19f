#!/usr/bin/env node
import { CommanderError } from 'commander'
import { hasCode, messageOf, UsageError } from '../support/errors.js'
import { closingLines, log } from '../support/log.js'
import { program } from './program.js'

const args = process.argv.slice(2)
// The title overwrites the arguments in the process list, where --rpc would show its key.
process.title = 'ethlake'

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1))

function close(): number {
  for (const line of closingLines.splice(0)) log(line())
  return 0
}

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2
  // A failure while cleaning up must not hide the one that came first.
  if (error instanceof Error && 'suppressed' in error) return report(error.suppressed)
  if (!(error instanceof UsageError)) close()
  log(`Error: ${messageOf(error)}`)
  return error instanceof UsageError ? 2 : 1
}

process.on('uncaughtException', (error) => process.exit(report(error)))
process.exitCode = await program.parseAsync(args, { from: 'user' }).then(close, report)
// Whatever a failure left waiting must not keep the command alive.
if (process.exitCode !== 0) process.stdout.write('', () => process.stderr.write('', () => process.exit()))
