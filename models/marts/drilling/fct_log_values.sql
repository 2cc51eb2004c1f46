{{ by_group('log_key', changes_in='stg_drilling__changes') }}

{{ with_ranked_log_values() }}

select
    curves.log_key,
    curves.wellbore_key,
    curves.well_uid,
    curves.wellbore_uid,
    curves.log_uid,
    curves.log_pass,
    curves.block_uid,
    curves.mnemonic,
    curves.occurrence,
    ranked.measured_at,
    ranked.depth_m,
    ranked.index_value,
    curves.index_unit,
    ranked.log_value,
    ranked.log_text,
    curves.unit,
    ranked.load_id,
    ranked.data_row,
    ranked.curve_number
from ranked
inner join curves on ranked.load_id = curves.load_id and ranked.curve_number = curves.curve_number
where ranked.recency = 1
