{#- The rows of a source that count: those whose reading is the ledger's last word on a load. -#}
{% macro live_rows(raw_table) -%}
    (
        select raw_rows.*, loads.load_id, loads.loaded_at
        from {{ raw_table }} as raw_rows
        inner join {{ ref('stg_lake__loads') }} as loads on raw_rows.read_id = loads.read_id
        where loads.status = 'loaded'
    ) as live_rows
{%- endmacro %}
