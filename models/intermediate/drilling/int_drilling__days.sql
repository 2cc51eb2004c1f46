-- Only logs by time say on which day something happened.
with readings as (
    select
        log_values.wellbore_key,
        log_values.measured_at,
        mnemonics.meaning,
        log_values.log_value * units.factor as reading
    from {{ ref('fct_log_values') }} as log_values
    inner join {{ ref('stg_drilling__mnemonics') }} as mnemonics
        on lower(log_values.mnemonic) = mnemonics.mnemonic
    inner join {{ ref('stg_drilling__units') }} as units
        on lower(log_values.unit) = units.unit
            and units.quantity = case when mnemonics.meaning = 'rop' then 'speed' else 'length' end
    where log_values.measured_at is not null
),

-- No hole is 20 km long and no bit makes 20 km an hour: such a reading is a sensor's fault.
by_meaning as (
    select
        wellbore_key,
        cast(measured_at as date) as drilling_date,
        meaning,
        max(reading) as highest,
        -- Zero is a sensor dropping out, unless the day starts there.
        case
            when min(case when reading = 0 then measured_at end) = min(measured_at) then 0
            else min(nullif(reading, 0))
        end as lowest,
        avg(nullif(reading, 0)) as mean_above_zero
    from readings
    where reading >= 0 and reading < 20000
    group by wellbore_key, cast(measured_at as date), meaning
)

-- The bit is never below the bottom of the hole, so it stands in on a day with no hole depth.
select
    wellbore_key,
    drilling_date,
    coalesce(
        max(case when meaning = 'hole_depth' then highest end),
        max(case when meaning = 'bit_depth' then highest end)
    ) as deepest_m,
    coalesce(
        max(case when meaning = 'hole_depth' then lowest end),
        max(case when meaning = 'bit_depth' then lowest end)
    ) as shallowest_m,
    max(case when meaning = 'rop' then mean_above_zero end) as avg_rop_m_per_h
from by_meaning
group by wellbore_key, drilling_date
