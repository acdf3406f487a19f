/** Named values that any card's SQL may use. They are the only place where the filters are read. */

export const DEFAULT_DAYS = 30

const missingBlocks = (subject: string) => `(
        select sum(least(last_block, window_last_block) - greatest(first_block, window_first_block) + 1)
        from analytics.pipeline_coverage
        where subject = '${subject}' and token = chosen_token and not is_covered
            and last_block >= window_first_block and first_block <= window_last_block
    )`

/** Each may use those above it. */
const constants = (mostDays?: number): Record<string, string> => ({
  chosen_token: `coalesce([[{{token}},]] (
        select symbol from analytics.stg_tokens order by symbol != 'WBTC', symbol limit 1
    ))`,
  newest_day: '(select max(day) from analytics.daily_activity)',
  window_end: 'least(coalesce([[toDate({{end_date}}),]] newest_day), newest_day)',
  window_start: [
    mostDays ? `greatest(window_end - ${mostDays - 1}, ` : '',
    `coalesce([[toDate({{start_date}}),]] window_end - ${DEFAULT_DAYS - 1})`,
    mostDays ? ')' : '',
  ].join(''),
  loaded: `(
        select (min(first_block), max(last_block), min(day), max(day))
        from analytics.daily_activity
        where day between window_start and window_end and token = chosen_token
    )`,
  window_first_block: 'loaded.1',
  window_last_block: 'loaded.2',
  is_hourly: 'loaded.4 - loaded.3 < 7',
  // Metabase drops rows after the 2,000th without a word, so long windows take longer steps.
  day_step: "multiIf(loaded.4 - loaded.3 > 730, 'month', loaded.4 - loaded.3 > 120, 'week', 'day')",
  period_of: `(d -> toDateTime(
        multiIf(day_step = 'month', toStartOfMonth(d), day_step = 'week', toMonday(d), d), 'UTC'
    ))`,
  period_note: `((p, is_cut) -> if(
        is_cut or p = period_of(loaded.3 - 1) or p = period_of(loaded.4 + 1), concat('Partial ', day_step), ''
    ))`,
  hour_note: `(h -> if(
        has((select array(toStartOfHour(first_block_time), toStartOfHour(last_block_time)) from analytics.pipeline_health), h),
        'Partial hour', ''
    ))`,
  missing_transfer_blocks: missingBlocks('transfers'),
  trades_note: `multiIf(
        (select count() from analytics.pipeline_coverage where subject = 'trades' and token = chosen_token and is_covered) = 0,
        'DEX data was skipped. Use "ethlake run" without "--only token" to fetch it.',
        ${missingBlocks('trades')} > 0,
        'Incomplete: DEX data was skipped for part of this window.',
        ''
    )`,
  receipts_note: `multiIf(
        trades_note != '', trades_note,
        ${missingBlocks('receipts')} > 0,
        'Pending: receipts for this window are still to come, so this is incomplete.',
        ''
    )`,
  names: '(select mapFromArrays(groupArray(address), groupArray(name)) from analytics.address_labels)',
  pool_names: '(select mapFromArrays(groupArray(pool), groupArray(name)) from analytics.dex_pools)',
})

/** The `with` items that a query needs, directly or through each other. */
export function constantsFor(query: string, mostDays?: number): string[] {
  const items: string[] = []
  for (const [name, sql] of Object.entries(constants(mostDays)).reverse()) {
    const code = [query.replace(/--.*/g, ''), ...items].join('\n')
    if (new RegExp(`\\b${name}\\b`).test(code)) items.unshift(`    ${sql} as ${name}`)
  }
  return items
}
