{{ by_group('log_key', changes_in='stg_drilling__changes') }}

-- Only logs by time say on which day something happened.
with readings as (
    select
        log_values.log_key,
        log_values.wellbore_key,
        log_values.load_id,
        log_values.mnemonic,
        log_values.measured_at,
        curves.series_in_log,
        curves.series_number,
        mnemonics.meaning,
        log_values.log_value * units.factor as reading
    from {{ ref('fct_log_values') }} as log_values
    inner join {{ ref('int_drilling__curves') }} as curves
        on log_values.load_id = curves.load_id and log_values.curve_number = curves.curve_number
    inner join {{ ref('stg_drilling__mnemonics') }} as mnemonics
        on lower(curves.mnemonic) = mnemonics.mnemonic
    inner join {{ ref('stg_drilling__units') }} as units
        on lower(curves.unit) = units.unit and mnemonics.quantity = units.quantity
    where log_values.log_value is not null
        and {{ is_possible_since_1971('log_values.measured_at', 'curves.loaded_at') }}
        and {{ in_changed_groups('curves.log_key') }}
),

starts as (
    select
        series_number,
        min(measured_at) as first_at,
        min(reading) as least_reading
    from readings
    where reading > 0
    group by series_number
)

select
    readings.log_key,
    readings.wellbore_key,
    readings.load_id,
    readings.series_in_log,
    readings.mnemonic,
    readings.meaning,
    readings.measured_at,
    readings.reading,
    -- No bit makes a kilometre an hour, and no hole is 20 km long.
    case
        when readings.reading >= case when readings.meaning = 'rop' then 1000 else 20000 end then 1
        else 0
    end as is_too_large,
    -- Zero is a feed that is not connected, unless the curve goes on to drill from there.
    case
        when readings.reading > 0 then 0
        when readings.reading = 0
            and readings.measured_at < starts.first_at
            and starts.least_reading <= {{ reach_m(3600) }}
            then 0
        else 1
    end as is_blank
from readings
left join starts on readings.series_number = starts.series_number
