/** The checks that rows passed, and those that their chain or their node does not allow. */
export interface Verdict {
  checks: string[]
  unchecked: string[]
}

export const PROVED = 'proved'
export const SPOT_CHECKED = 'spot-checked'
/** On a chain that cannot be proved, this is as far as filtered logs get. */
const RECEIPTS_AGREE = 'receipts-agree'

export const equalsReceipts = ({ checks }: Pick<Verdict, 'checks'>): boolean =>
  checks.includes(PROVED) || checks.includes(RECEIPTS_AGREE)

/** The verdict on logs that equal the receipts which got this one. */
export const ofReceipts = (verdict: Verdict): Verdict =>
  equalsReceipts(verdict) ? verdict : { ...verdict, checks: [...verdict.checks, RECEIPTS_AGREE] }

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
