{#- For `dbt source freshness`: when a file last brought rows to a raw table. -#}
{% macro last_loaded_at(raw_table) -%}
    select max(loaded_at)
    from {{ raw_table.replace_path(identifier='lake_ledger') }}
    where status = 'loaded' and read_id in (select read_id from {{ raw_table }})
{%- endmacro %}
