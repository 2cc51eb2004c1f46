{#- Every row that ever counted, withdrawn and replaced ones too, with the ledger position at
    which its load last changed. An incremental model finds its changed groups in these. -#}
{% macro rows_ever_loaded(raw_table) -%}
    (
        select raw_rows.*, readings.load_id, readings.changed_at_position
        from {{ raw_table }} as raw_rows
        inner join {{ ref('stg_lake__readings') }} as readings
            on raw_rows.read_id = readings.read_id
    ) as rows_ever_loaded
{%- endmacro %}
