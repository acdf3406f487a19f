/** Named values that any card's SQL may use. They are the only place where the filters are read. */

export const DEFAULT_DAYS = 30

/** SQL by name. Each may use those before it. */
export type Constants = Record<string, string>

const ASKED_START = `coalesce([[toDate({{start_date}}),]] window_end - ${DEFAULT_DAYS - 1})`

/** What the filters come to. The page looks these up once for all of a window's cards. */
export const windowFacts = (mostDays?: number): Constants => ({
  chosen_token: `coalesce([[{{token}},]] (
        select argMin(token, (token != 'WBTC', token)) from analytics.daily_activity
    ))`,
  newest_day: '(select max(day) from analytics.daily_activity)',
  window_end: 'least(coalesce([[toDate({{end_date}}),]] newest_day), newest_day)',
  window_start: mostDays ? `greatest(${ASKED_START}, window_end - ${mostDays - 1})` : ASKED_START,
  // All zeros where nothing is loaded.
  loaded_extent: `assumeNotNull((
        select (min(first_block), max(last_block), min(day), max(day))
        from analytics.daily_activity
        where token = chosen_token and day between window_start and window_end
    ))`,
  window_first_block: 'loaded_extent.1',
  window_last_block: 'loaded_extent.2',
  first_loaded_day: 'loaded_extent.3',
  last_loaded_day: 'loaded_extent.4',
  partial_days: `(
        select arraySort(groupArray(day)) from analytics.daily_activity
        where token = chosen_token and day between window_start and window_end and is_partial_day
    )`,
  partial_hours: `(
        select array(toStartOfHour(first_block_time), toStartOfHour(last_block_time)) from analytics.pipeline_health
    )`,
  is_hourly: 'last_loaded_day - first_loaded_day < 7',
  // Metabase drops rows after the 2,000th without a word, so long windows take longer steps.
  day_step: `multiIf(
        last_loaded_day - first_loaded_day > 730, 'month', last_loaded_day - first_loaded_day > 120, 'week', 'day'
    )`,
  block_counts: `(
        select sumMap(map(
            concat(if(is_covered, 'covered ', 'missing '), subject),
            greatest(toInt64(least(last_block, window_last_block)) - greatest(first_block, window_first_block) + 1, 0)
        ))
        from analytics.pipeline_coverage
        where token = chosen_token
    )`,
  trades_note: `multiIf(
        window_last_block = 0, '',
        block_counts['covered trades'] = 0, 'DEX data was skipped. Use "ethlake run" without "--only token" to fetch it.',
        block_counts['missing trades'] > 0, 'Incomplete: DEX data is missing for part of this window.',
        ''
    )`,
  receipts_note: `coalesce(nullIf(trades_note, ''), if(
        block_counts['missing receipts'] > 0, 'Pending: signers and arbitrages await receipts.', ''
    ))`,
})

export const HELPERS: Constants = {
  period_of: `(d -> toDateTime(
        multiIf(day_step = 'month', toStartOfMonth(d), day_step = 'week', toMonday(d), d), 'UTC'
    ))`,
  period_note: `((p, is_cut) -> if(
        is_cut or p = period_of(first_loaded_day - 1) or p = period_of(last_loaded_day + 1),
        concat('Partial ', day_step), ''
    ))`,
  chain_note: `(
        select if(chain_id = 1, '', concat('This is chain ', chain_id, ', not mainnet.')) from analytics.pipeline_health
    )`,
  hour_note: "(h -> if(has(partial_hours, h), 'Partial hour', ''))",
  names: '(select mapFromArrays(groupArray(address), groupArray(name)) from analytics.address_labels)',
  pool_names: '(select mapFromArrays(groupArray(pool), groupArray(name)) from analytics.dex_pools)',
}
