{{ config(materialized='table') }}

-- A finding names the outing's last GPS file, or with none its last file.
with loads as (
    select
        outing_id,
        coalesce(max(case when sensor = 'gps' then last_load_id end), max(last_load_id)) as load_id
    from {{ ref('int_racecar__sensors') }}
    group by outing_id
),

outings as (
    select
        outings.*,
        loads.load_id
    from {{ ref('dim_outings') }} as outings
    inner join loads on outings.outing_id = loads.outing_id
),

-- Any two passes in a row make a lap, unless a break in the log cuts it short.
pairs_of_passes as (
    select
        passes.outing_id,
        count(*) - 1 as laps
    from {{ ref('int_racecar__passes') }} as passes
    where
        exists (
            select 1 from {{ ref('int_racecar__laps') }} as laps
            where laps.outing_id = passes.outing_id and laps.line_id = passes.line_id
        )
    group by passes.outing_id
),

findings as (
    select
        'no_laps' as kind,
        load_id,
        concat('Outing ', outing_id, ' has no whole lap: ', case
            when start_lat is null then 'it has no GPS positions.'
            when circuit_name is null then 'the car never comes round to the same place.'
            else concat('the car does not cross the line of ', circuit_name, ' twice.')
        end) as detail,
        case
            when start_lat is null then 'Send its GPS file, to the same folder.'
            when circuit_name is null then 'If it drove laps, export the whole session.'
            else 'If it drove laps, check that line and its width in seeds/circuits.csv.'
        end as advice
    from outings
    where laps = 0
    union all
    select
        'laps_not_valid' as kind,
        outings.load_id,
        concat(
            'Outing ', outings.outing_id, ': ', count(laps.invalid_reason), ' of ', count(*),
            ' laps cannot be trusted, the first being lap ',
            min(case when laps.invalid_reason is not null then laps.lap_number end),
            '. No such lap counts as the best.'
        ) as detail,
        concat(
            'See invalid_reason in agg_laps. If whole laps are too long or too short, set the ',
            'line and its width in seeds/circuits.csv.'
        ) as advice
    from outings
    inner join {{ ref('agg_laps') }} as laps on outings.outing_id = laps.outing_id
    group by outings.outing_id, outings.load_id
    having count(laps.invalid_reason) > 0
    union all
    select
        'laps_not_timed' as kind,
        outings.load_id,
        concat(
            'Outing ', outings.outing_id, ' has laps that a break in its log cuts short (',
            pairs.laps - outings.laps, '). They are not in agg_laps.'
        ) as detail,
        'If the logger ran on, export the whole session.' as advice
    from outings
    inner join pairs_of_passes as pairs on outings.outing_id = pairs.outing_id
    where pairs.laps > outings.laps
    union all
    select distinct
        'circuit_not_used' as kind,
        cast(null as bigint) as load_id,
        concat('No outing is timed at the line of ', circuits.circuit_name, '.') as detail,
        concat(
            'If one was driven there, check its row in seeds/circuits.csv: the line must be ',
            'within 200 m of the track, and south and west are negative.'
        ) as advice
    from {{ ref('stg_racecar__circuits') }} as circuits
    where
        circuits.fault is null
        -- These two come with the project.
        and circuits.circuit_name not in ('Goodwood', 'Sample Park')
        and exists (select 1 from {{ ref('int_racecar__lines') }})
        and not exists (
            select 1 from {{ ref('int_racecar__lines') }} as starts
            where starts.circuit_name = circuits.circuit_name
        )
)

{{ as_findings('racecar') }}
