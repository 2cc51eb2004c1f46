-- Two files of one date may hold the same flights, yet lack the columns to match them by. To count
-- none twice, files compete at each airport or, if they name airports differently, for each flight
-- number. The file with the most rows there counts, as does any that can be matched to it.
{{ by_group('flight_date', changes_in='stg_flights__changes') }}

with sizes as (
    select
        flight_date,
        contest_key,
        load_id,
        count(*) as row_count,
        count(*) - count(crs_dep_time) as untimed_rows
    from {{ ref('int_flights__keyed') }}
    where {{ in_changed_groups() }}
    group by flight_date, contest_key, load_id
),

entrants as (
    select
        sizes.*,
        shared.compete_by,
        shared.has_number,
        shared.carrier_by,
        shared.origin_by,
        shared.dest_by,
        concat(shared.origin_by, ' to ', shared.dest_by) as route_by,
        case when shared.compete_by = 'number' then shared.rows_on_date else 0 end as tie_break
    from sizes
    inner join {{ ref('int_flights__shared_dates') }} as shared
        on sizes.flight_date = shared.flight_date and sizes.load_id = shared.load_id
),

ranked as (
    select
        *,
        first_value(load_id) over (
            partition by flight_date, contest_key
            order by row_count desc, tie_break desc, load_id desc
            rows between unbounded preceding and current row
        ) as largest_load_id,
        -- One number can fly several legs in a day. Without airports, only times tell them apart.
        case
            when max(untimed_rows) over (partition by flight_date, contest_key) > 0 then 0
            when min(route_by) over (partition by flight_date, contest_key)
                <> max(route_by) over (partition by flight_date, contest_key)
                then 1
            else 0
        end as is_matched_by_time
    from entrants
)

select
    own.flight_date,
    own.contest_key,
    own.load_id,
    own.compete_by,
    own.row_count,
    own.largest_load_id,
    own.is_matched_by_time,
    case
        when own.load_id = own.largest_load_id then null
        when own.has_number = 0 or largest.has_number = 0 then 'no flight number to match them by'
        when 'none' in (own.carrier_by, largest.carrier_by) then 'no carrier to match them by'
        when own.carrier_by <> largest.carrier_by then 'marketing against reporting carriers'
        when own.route_by = largest.route_by or own.is_matched_by_time = 1 then null
        when 'none' in (own.origin_by, largest.origin_by)
            and 'none' in (own.dest_by, largest.dest_by) then 'origins against destinations'
        else 'airport ids against codes'
    end as set_aside_reason
from ranked as own
inner join entrants as largest
    on own.flight_date = largest.flight_date
        and own.contest_key = largest.contest_key
        and own.largest_load_id = largest.load_id
