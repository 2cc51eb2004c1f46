with typed as (
    select
        *,
        trim(replace(replace(upper(measured_at), 'T', ' '), 'Z', '')) as time_text
    from {{ ref('drilling_known_depths') }}
    where trim(wellbore_key) <> ''
)

-- A time in any other form could be read in two ways.
select
    {{ typed_key('wellbore_key') }} as wellbore_key,
    case
        when time_text like '____-__-__ __:__' or time_text like '____-__-__ __:__:__'
            then {{ try_timestamp('time_text') }}
    end as measured_at,
    {{ try_double('hole_depth_m') }} as depth_m
from typed
