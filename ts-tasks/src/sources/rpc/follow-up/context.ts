import type { Project } from '../../../config/project.js'
import type { Blocks } from '../../../support/intervals.js'
import type { Session } from '../extract.js'
import type { Pins } from './pin.js'
import type { PoolRegistry } from './pool-registry.js'

/** What every follow-up works with. */
export interface FollowUpContext extends Session {
  project: Project
  /** The final blocks that the command was asked for. */
  scope: Blocks
  pins: Pins
  registry: PoolRegistry
}
