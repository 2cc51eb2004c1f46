{#- What appended files repeat, by `verdict`: a file that was `resent`, a row that is `left_out`
    since an earlier file has it, and a file whose equal rows `count`, perhaps twice. -#}
{% macro repeats(raw_table) -%}
    {%- set table = declared(raw_table) -%}
    with {{ files_in_reach(raw_table) }},

    resent as (
        {{ files_held_by_others(raw_table, 'first_row', 'asc') }}
        union
        {{ files_held_by_others(raw_table, 'last_row', 'desc') }}
    ),

    {{ rows_beside_earlier(raw_table) }},

    -- Two windows on one list share an unbroken run, which reaches an end of one or the other
    -- on each side. Files of one row, and equal files of two dates, prove nothing.
    pairs as (
        select
            load_id,
            earlier_load_id,
            count(*) as row_count,
            min(place) as first_place,
            max(place) as last_place,
            max(file_rows) as file_rows,
            max(own_repeats) as own_repeats,
            case
                when count(*) = max(place) - min(place) + 1
                    and count(*) = max(earlier_place) - min(earlier_place) + 1
                    and (min(place) = 1 or min(earlier_place) = 1)
                    and (max(place) = max(file_rows) or max(earlier_place) = max(earlier_rows))
                    and max(file_rows) > 1 and max(earlier_rows) > 1
                    and (count(*) < max(file_rows) or count(*) < max(earlier_rows))
                then 1 else 0
            end as is_window
        from compared
        where earlier_load_id is not null
        group by load_id, earlier_load_id
    ),

    -- One shared row may be chance, unless all else that the file shares is a window or adjoins it.
    -- Where a file repeats its own rows, equal rows are nothing unusual.
    verdicts as (
        select
            load_id,
            max(earlier_load_id) as earlier_load_id,
            sum(row_count) as row_count,
            case
                when {{ 1 if table.overlap == 'skip' else 0 }} = 1 then 'left_out'
                when 2 * max(own_repeats) < max(file_rows) and (
                    min(is_window) = 1 or max(is_window * row_count) > 1
                    or (
                        max(is_window) = 1 and sum(row_count) < max(file_rows)
                        and sum(row_count) = max(last_place) - min(first_place) + 1
                    )
                ) then 'left_out'
                when sum(row_count) > max(own_repeats) then 'count'
            end as verdict
        from pairs
        where {{ in_changed_groups() }}
        group by load_id
    )

    select
        compared.load_id,
        {{ as_text('verdicts.verdict') }} as verdict,
        compared.line_number,
        compared.earlier_load_id,
        cast(1 as bigint) as row_count
    from compared
    inner join verdicts on compared.load_id = verdicts.load_id
    where verdicts.verdict = 'left_out' and compared.earlier_load_id is not null
    union all
    select load_id, {{ as_text('verdict') }}, cast(null as bigint), earlier_load_id, cast(row_count as bigint)
    from verdicts
    where verdict = 'count'
    union all
    select load_id, {{ as_text("'resent'") }}, cast(null as bigint), cast(null as bigint), cast(null as bigint)
    from resent
    where {{ in_changed_groups() }}
{%- endmacro %}
