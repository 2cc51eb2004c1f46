# The choice of a wellbore, which the drilling boards share.
extends: ../_trace.yml

variables:
  wellbore: {input: select, required: true, options: {query: wellbore_choices}}

queries:
  # Those with the most kinds of data come first, and then those drilled last.
  wellbores: |
    with named as (
        select *, case
            when count(wellbore_name) over (partition by wellbore_name) = 1 then wellbore_name
            when count(well_name || wellbore_name) over (partition by well_name, wellbore_name) = 1
                then well_name || ', ' || wellbore_name
            else coalesce(wellbore_name || ' (' || wellbore_key || ')', wellbore_key)
        end as name
        from dim_wellbores
    )
    select
        wellbore_key, name, last_day, coalesce(curves, 0) as curves, coalesce(records, 0) as records,
        coalesce(nullif(greatest(drilled_m, surveyed_m, md_m), 0), logged_m) as depth_m, tvd_m as header_tvd_m,
        case depth_m
            when drilled_m then 'From its logs or reports' when surveyed_m then 'From its survey'
            when md_m then 'From its header' when logged_m then 'As far as it is logged' else 'Not known'
        end as depth_source,
        row_number() over (
            order by list_count([nullif(days, 1), nullif(surveyed_m, 0), curves]) desc, if(days > 1, last_day, null) desc nulls last,
                surveyed_m > 0 is true desc, logged desc nulls last, wellbore_key
        ) as place
    from named
    left join (
        select wellbore_key, count(*) as days, max(drilling_date) as last_day, max(depth_reached_m) as drilled_m
        from agg_wellbore_days where depth_reached_m is not null group by all
    ) using (wellbore_key)
    left join (
        select wellbore_key, max(md_m) as surveyed_m from {{ queries.surveys }} where is_drilled group by all
    ) using (wellbore_key)
    left join (
        select
            wellbore_key, count(distinct lower(mnemonic)) as curves, sum(value_count) as logged,
            max(max_depth_m) as logged_m
        from agg_log_curves where value_count > 0 group by all
    ) using (wellbore_key)
    left join (
        select wellbore_key, count(*) as records from (
            select wellbore_key from fct_drilling_activities
            union all select wellbore_key from fct_bha_runs
            union all select wellbore_key from fct_drilling_messages
        ) group by all
    ) using (wellbore_key)

  surveys: |
    select *, coalesce(lower(item_state), '') not in ('plan', 'model') as is_drilled from fct_trajectory_stations

  wellbore_choices: select wellbore_key as value, name as label from {{ queries.wellbores }} order by place
  chosen: select * from {{ queries.wellbores }} where {{ filter('wellbore_key', wellbore, none='deny') }}
