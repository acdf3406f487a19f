/** The checks that rows passed, and those that their chain or their node does not allow. */
export interface Verdict {
  checks: string[]
  unchecked: string[]
}

export const PROVED = 'proved'
export const SPOT_CHECKED = 'spot-checked'

export const passed = (...checks: string[]): Verdict => ({ checks, unchecked: [] })

/**
 * The verdict on several sets of rows together. A check counts if it held wherever it applied, as a withdrawals root
 * does only from Shanghai. Rows are proved only if all are.
 */
export function together(verdicts: Verdict[]): Verdict {
  const unchecked = new Set(verdicts.flatMap((verdict) => verdict.unchecked))
  const checks = new Set(verdicts.flatMap((verdict) => verdict.checks))
  if (!verdicts.every((verdict) => verdict.checks.includes(PROVED))) checks.delete(PROVED)
  return { checks: [...checks].filter((check) => !unchecked.has(check)), unchecked: [...unchecked] }
}
