{#- `marks_of_a_lap`: mark_number from 1 to 300. The engines share no way to generate a series. -#}
{% macro with_marks_of_a_lap() -%}
    with digits as (
        {%- for digit in range(10) %}
            {{ 'union all' if not loop.first }}
            select {{ digit }} as digit
        {%- endfor %}
    ),

    marks_of_a_lap as (
        select 100 * hundreds.digit + 10 * tens.digit + ones.digit + 1 as mark_number
        from digits as hundreds
        cross join digits as tens
        cross join digits as ones
        where hundreds.digit < 3
    )
{%- endmacro %}
