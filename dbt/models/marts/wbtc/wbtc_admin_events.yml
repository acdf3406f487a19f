models:
  - name: wbtc_admin_events
    description: One row per loaded log in which a WBTC contract pauses, unpauses or changes who has a role.
    data_tests:
      - unique_together:
          arguments:
            columns: [block_number, log_index]
    columns:
      - name: block_number
        description: The block.
      - name: log_index
        description: Position of the log in its block.
      - name: block_timestamp
        description: Time of the block, in UTC.
      - name: transaction_hash
        description: The transaction.
      - name: contract
        description: One of token, controller, members and factory.
      - name: event
        description: The event's name. A pause is Pause on the token and Paused on the Controller.
      - name: subject
        description: The address that gains or loses the role. Null for a pause or its end.

unit_tests:
  - name: trap_9_a_pause_is_logged_by_the_token_and_the_controller
    model: wbtc_admin_events
    description: Another token's Pause is not WBTC's, and the subject of a change of owner is the new one.
    given:
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role,name
          0xca06,wbtc_controller,controller
      - input: ref('stg_tokens')
        format: csv
        rows: |
          token_address,symbol
          wbtc,WBTC
          usdc,USDC
      - input: ref('int_contract_logs')
        format: csv
        rows: |
          {% set owners = '0x%064x,0x%064x' % (10, 11) -%}
          contract_address,topic0,topic1,topic2
          wbtc,0x6985a02210a168e66602d3235cb6db0e70f92b3ba4d376a33c0f3d9434bff625,,
          usdc,0x6985a02210a168e66602d3235cb6db0e70f92b3ba4d376a33c0f3d9434bff625,,
          0xca06,0x9e87fac88ff661f02d44f95383c817fece4bce600a3dab7a54406878b965e752,,
          wbtc,0x8be0079c531659141344cd1fd0a4f28419497f9722a3daafe3b4186f6b6457e0,{{ owners }}
    expect:
      format: csv
      rows: |
        contract,event,subject
        token,Pause,
        controller,Paused,
        token,OwnershipTransferred,0x000000000000000000000000000000000000000b
