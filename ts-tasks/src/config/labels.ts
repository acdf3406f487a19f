import type { Project } from './project.js'

export interface Label {
  /** Lower case. */
  address: string
  name: string
  category: string
  source: string
}

/** The built-in labels and the project's, which win. */
export async function loadLabels(_project: Project): Promise<Label[]> {
  return []
}
