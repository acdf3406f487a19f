ethlake:
  target: warehouse
  outputs:
    warehouse:
      type: clickhouse
      driver: http
      host: "{{ env_var('CLICKHOUSE_HOST') }}"
      port: "{{ env_var('CLICKHOUSE_PORT', '8123') | as_number }}"
      secure: "{{ (env_var('CLICKHOUSE_SECURE', 'false') == 'true') | as_bool }}"
      user: "{{ env_var('CLICKHOUSE_USER', 'default') }}"
      password: "{{ env_var('DBT_ENV_SECRET_CLICKHOUSE_PASSWORD', '') }}"
      schema: analytics
      threads: 2
      send_receive_timeout: 21600
      custom_settings:
        # A commit has to be visible when its statement returns.
        async_insert: 0
        # The models count on a left join filling in zeros, as it does by default.
        join_use_nulls: 0
