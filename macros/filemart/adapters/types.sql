{#- Contracts, seeds and dbt.cast() name their types once, as DuckDB does. This is the engine's name
    for one. On SQL Server, `timestamp` is not a time and a bare `varchar` has 1 or 30 letters. -#}
{% macro engine_type(type) -%}
    {{ return(adapter.dispatch('engine_type')(type | lower | trim)) }}
{%- endmacro %}

{% macro default__engine_type(type) -%}
    {{ return(type) }}
{%- endmacro %}

{% macro postgres__engine_type(type) -%}
    {{ return({'double': 'double precision', 'varchar': 'text', 'tinyint': 'smallint'}.get(type, type)) }}
{%- endmacro %}

{% macro sqlserver__engine_type(type) -%}
    {%- if type.startswith('varchar') -%}
        {#- dbt may have made a contract's `varchar` into varchar(8000) already. -#}
        {%- set length = type[8:-1] | int -%}
        {{ return('nvarchar(' ~ (length if 0 < length <= 4000 else 'max') ~ ')') }}
    {%- endif -%}
    {{ return({'double': 'float', 'timestamp': 'datetime2(6)', 'boolean': 'bit'}.get(type, type)) }}
{%- endmacro %}

{% macro spark__engine_type(type) -%}
    {{ return('string' if type.startswith('varchar') else type) }}
{%- endmacro %}
