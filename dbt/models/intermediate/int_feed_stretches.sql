{{ config(meta={'takes_effect_at': 'from_block'}) }}

{{ stretch_bounds('feeds') }}
