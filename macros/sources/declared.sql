{#- What the sources file says of a raw table, with its columns' names quoted.

    key, per    the columns of those settings
    compared    the columns that make two rows equal, of which a file may lack the `optional` ones
    is_whole    whether each file is the whole table, or the whole of the period that its path names
-#}
{% macro declared(area, table_name) -%}
    {%- set table = graph.sources['source.' ~ model.package_name ~ '.' ~ area ~ '.' ~ table_name] -%}
    {%- set settings = meta_of(table) -%}
    {%- set names = table.columns | reject('in', ['read_id', 'line_number']) | list -%}
    {%- set compared, optional, in_path, dates = [], [], [], [] -%}
    {%- for name in names -%}
        {%- set meta = meta_of(table.columns[name]) -%}
        {%- if meta.get('history', true) and meta.get('from') != 'file_date' -%}
            {%- do compared.append(name) -%}
            {%- do optional.append(name) if meta.get('optional') -%}
        {%- endif -%}
        {%- do in_path.append(name) if meta.get('from') in ('path', 'file_date') -%}
        {%- do dates.append(name) if table.columns[name].data_type in ('date', 'timestamp') -%}
    {%- endfor -%}
    {%- set mode, per = settings.get('mode', 'append'), as_list(settings.get('per')) -%}
    {{- return({
        'area': area,
        'raw': source(area, table_name),
        'mode': mode,
        'columns': quoted(names),
        'compared': quoted(compared),
        'optional': quoted(optional),
        'dates': quoted(dates),
        'key': quoted(as_list(settings.get('key'))),
        'per': quoted(per),
        'latest_by': settings.get('latest_by'),
        'deleted_when': settings.get('deleted_when'),
        'overlap': settings.get('overlap'),
        'is_whole': mode == 'snapshot' or (mode == 'replace' and not per | reject('in', in_path) | list),
    }) -}}
{%- endmacro %}


{#- The names of a source's tables: that of its records, then those of the lists within them. -#}
{% macro tables_of(area) -%}
    {%- set records, lists = [], [] -%}
    {%- for table in area_tables() if table.source_name == area -%}
        {%- do (lists if 'list' in meta_of(table) else records).append(table.name) -%}
    {%- endfor -%}
    {{- return(records + lists) -}}
{%- endmacro %}


{% macro meta_of(entry) -%}
    {{- return(dict(entry.get('meta') or {}, **((entry.get('config') or {}).get('meta') or {}))) -}}
{%- endmacro %}


{% macro quoted(names) -%}
    {%- set found = [] -%}
    {%- for name in names -%}
        {%- do found.append(adapter.quote(name)) -%}
    {%- endfor -%}
    {{- return(found) -}}
{%- endmacro %}
