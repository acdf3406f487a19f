{{ config(
    materialized='incremental_table', order_by='(token_address, from_block)', meta={'takes_effect_at': 'from_block'}
) }}

with

answers as (
    select
        proxy,
        from_block,
        if(feed_answers.answer > 0, feed_answers.answer, null) as answer,
        updated_at
    from {{ ref('feed_answers') }} as feed_answers
),

routes as (
    select
        address as token_address,
        is_dollar,
        feeds[1] as first_feed,
        feeds[2] as second_feed,
        arrayJoin(if(empty(feeds), [''], feeds)) as proxy
    from {{ source('eth_raw', 'quotes') }}
),

moments as (
    select distinct
        routes.token_address,
        routes.is_dollar,
        routes.first_feed,
        routes.second_feed,
        answers.from_block
    from routes
    inner join answers on routes.proxy = answers.proxy
    where answers.from_block >= {{ first_changed_block() }}
    union distinct
    select
        token_address,
        is_dollar,
        first_feed,
        second_feed,
        0 as from_block
    from routes
),

priced as (
    select
        moments.token_address,
        moments.from_block as from_block,
        moments.is_dollar,
        firsts.answer * if(moments.second_feed = '', 1, seconds.answer) as feed_price,
        if(moments.second_feed = '', firsts.updated_at, least(firsts.updated_at, seconds.updated_at)) as oldest_update
    from moments
    asof left join answers as firsts on moments.first_feed = firsts.proxy and moments.from_block >= firsts.from_block
    asof left join answers as seconds
        on moments.second_feed = seconds.proxy and moments.from_block >= seconds.from_block
)

select
    token_address,
    from_block,
    coalesce(feed_price, if(is_dollar, 1, null)) as price_usd,
    multiIf(feed_price is not null, 'feed', is_dollar, 'par', null) as price_source,
    if(feed_price is null, null, oldest_update) as price_updated_at
from priced
