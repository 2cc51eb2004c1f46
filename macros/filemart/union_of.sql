{#- The rows of every model whose name ends like this, so that no file has to list the areas.
    With `built_only`, an area that is left out and has never been built does not stop the rest. -#}
{% macro union_of(ending, columns, built_only=false, follows=false) -%}
    {%- for name in models_ending_in(ending) if not (built_only and is_unbuilt(name)) %}
        {{ 'union all' if follows or not loop.first }}
        select {{ columns | join(', ') }} from {{ ref(name) }}
    {%- endfor %}
{%- endmacro %}


{% macro is_unbuilt(name) -%}
    {%- set is_left_out = execute and flags.WHICH == 'build' and not ref(name).is_cte
        and 'model.' ~ model.package_name ~ '.' ~ name not in selected_resources -%}
    {{- return(is_left_out and load_relation(ref(name)) is none) -}}
{%- endmacro %}


{#- dbt needs a model's parents while it parses, before there is a graph, so this goes by the names
    of the project's files. dbt's parse cache does not know to ask again when one is added. -#}
{% macro models_ending_in(ending) -%}
    {%- set names = [] -%}
    {%- for file in ref.manifest.files.values() if file.project_name == model.package_name -%}
        {%- set name = modules.re.split('[/\\\\]', file.path.relative_path)[-1] -%}
        {%- if file.parse_file_type == 'model' and name.endswith(ending ~ '.sql')
            and name[:-4] != model.name -%}
            {%- do names.append(name[:-4]) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set known = model.refs | map(attribute='name') | list -%}
    {%- for name in names if execute and name not in known -%}
        {%- do exceptions.raise_compiler_error(
            name ~ ' is new since dbt last parsed this model. Run once with --no-partial-parse.'
        ) -%}
    {%- endfor -%}
    {{- return(names | sort) -}}
{%- endmacro %}
