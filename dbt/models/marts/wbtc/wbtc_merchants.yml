models:
  - name: wbtc_merchants
    description: One row per address that is or was a WBTC merchant, with its totals in wbtc_requests.
    data_tests:
      - unique_together:
          arguments:
            columns: [merchant]
    columns:
      - name: merchant
        description: The address.
      - name: merchant_name
        description: Its label. Null if it has none.
      - name: is_active
        description: Whether Members lists it, by the newest read and the logs since.
      - name: mints
        description: Confirmed mint requests.
      - name: minted
        description: Their sum, in WBTC.
      - name: burns
        description: Burn requests, pending ones too, since the tokens are gone at once.
      - name: burned
        description: Their sum, in WBTC.
      - name: last_request_at
        description: When it last made a request, in UTC. Null if it has made none.

unit_tests:
  - name: trap_3_a_burn_counts_at_once_and_a_mint_when_confirmed
    model: wbtc_merchants
    description: >
      The list at block 100 holds 0a and 0b. Since then 0b was removed and "late" added, and "early" left unseen.
    given:
      - input: source('eth_raw', 'contracts')
        format: csv
        rows: |
          address,role
          members,wbtc_members
      - input: source('eth_raw', 'labels')
        rows: []
      - input: ref('int_state_reads')
        format: csv
        rows: |
          block_number,contract_address,function_name,output_data
          100,members,getMerchants,0x{{ '%064x' * 4 % (32, 2, 10, 11) }}
      - input: ref('wbtc_admin_events')
        format: csv
        rows: |
          block_number,event,subject
          50,MerchantAdd,early
          150,MerchantRemove,0x000000000000000000000000000000000000000b
          160,MerchantAdd,late
      - input: ref('wbtc_requests')
        format: csv
        rows: |
          merchant,kind,status,amount
          early,mint,confirmed,5
          early,mint,pending,7
          early,mint,rejected,11
          early,burn,pending,1
          early,burn,confirmed,2
    expect:
      format: csv
      rows: |
        merchant,is_active,mints,minted,burns,burned
        0x000000000000000000000000000000000000000a,true,0,0,0,0
        0x000000000000000000000000000000000000000b,false,0,0,0,0
        early,false,1,5,2,3
        late,true,0,0,0,0
