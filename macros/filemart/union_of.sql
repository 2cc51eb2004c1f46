{#- The rows of every model whose name ends like this, so that no file has to list the areas.
    With `built_only`, an area that is left out and has never been built does not stop the rest.
    With `follows`, the rows are added to a select that stands before the call. -#}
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


{#- dbt needs a model's parents while it parses, before it knows any other model. `filemart run` finds
    them by the names of the project's files, and plain dbt takes them from unioned_models.sql. -#}
{% macro models_ending_in(ending) -%}
    {%- set listed = var('filemart_unioned', none) or unioned_models() -%}
    {%- for node in (graph.nodes.values() if execute and model.resource_type == 'model' else []) -%}
        {%- if node.name.endswith(ending) and node.resource_type == 'model' and node.name != model.name
            and node.package_name == model.package_name and node.name not in listed -%}
            {%- do exceptions.raise_compiler_error(
                'For plain dbt, list ' ~ node.name ~ ' in macros/filemart/unioned_models.sql, '
                ~ 'or have `filemart upgrade` do so.'
            ) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- set names = [] -%}
    {%- for name in listed if name.endswith(ending) and name != model.name -%}
        {%- do names.append(name) -%}
    {%- endfor -%}
    {{- return(names) -}}
{%- endmacro %}
