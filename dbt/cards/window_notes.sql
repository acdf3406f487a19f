select
    arrayJoin(arrayFilter(remark_text -> remark_text != '', if(
        window_last_block = 0,
        array('Nothing is loaded for this token in this window.'),
        array(
            chain_note,
            concat(
                chosen_token, ' from ', first_loaded_day, ' to ', last_loaded_day, ' (UTC), blocks ',
                window_first_block, ' to ', window_last_block, '.'
            ),
            multiIf(
                empty(partial_days), '',
                length(partial_days) > 4, concat(length(partial_days), ' days are only partly loaded.'),
                concat('Only partly loaded: ', arrayStringConcat(partial_days, ', '), '.')
            ),
            if(
                block_counts['missing transfers'] > 0,
                concat(block_counts['missing transfers'], ' blocks in between are missing.'), ''
            ),
            receipts_note
        )
    ))) as remark
