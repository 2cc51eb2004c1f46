{#
    Portable SQL, reworded so that it means on PostgreSQL what it does on the other engines:

    round, year, month, day     become functions of filemart_sql, as PostgreSQL lacks them
    1e6                         becomes a float
    'text' that is a value      takes the collation of the lake's text, and not the database's
    order by                    puts nulls first, unless it says otherwise

    Comments, quoted names and text are left alone, and a second rewording changes nothing.
#}
{% macro as_postgres(sql) %}
    {%- set tokens = modules.re.split(
        "(?is)(--[^\\n]*|/\\*.*?\\*/|\"[^\"]*\"|\\$\\$.*?\\$\\$|\\be'(?:[^'\\\\]|\\\\.|'')*'|'(?:[^']|'')*'"
        ~ "|[][(),;]|(?<![\\w.])(?:[0-9][0-9.]*e[-+]?[0-9]+\\b(?!::)|(?:round|year|month|day)(?=\\s*\\()"
        ~ "|(?:order\\s+by|desc|nulls|limit|offset|fetch|(?:rows|range|groups)(?=\\s+(?:between|unbounded|current|interval|[0-9])))\\b))",
        sql
    ) -%}
    {#- For each open bracket, what its present sort key still lacks. None outside an `order by`. -#}
    {%- set lacking, reworded = [none], [] -%}
    {%- for at in range(1, tokens | length, 2) -%}
        {%- set before, token, after = tokens[at - 1:at + 2] -%}
        {%- set word = token | lower -%}
        {%- do reworded.append(before) -%}
        {%- if word in ('(', '[') -%}
            {%- do lacking.append(none) -%}
        {%- elif word in (',', ')', ']', ';', 'limit', 'offset', 'fetch', 'rows', 'range', 'groups') -%}
            {%- set clause = lacking.pop() -%}
            {%- do reworded.append(clause or '') -%}
            {%- if word not in (')', ']') or not lacking -%}
                {%- do lacking.append(' nulls first ' if word == ',' and clause is not none else none) -%}
            {%- endif -%}
        {%- elif word[0] == "'" -%}
            {%- set is_value = modules.re.search('(?i)(^|\\b(select|when|then|else))\\s*$', before) -%}
            {%- set is_field = tokens[at - 2] == '(' and modules.re.match('(?i)\\s*from\\b', after) -%}
            {%- if is_value and not (is_field or modules.re.match('(?i)\\s*(::|collate\\b)', after)) -%}
                {%- set token = token ~ ' collate filemart_sql.exact' -%}
            {%- endif -%}
        {%- elif word.startswith('order') -%}
            {%- do [lacking.pop(), lacking.append(' nulls first ')] -%}
        {%- elif word in ('desc', 'nulls') and lacking[-1] is not none -%}
            {%- do [lacking.pop(), lacking.append(' nulls last ' if word == 'desc' else '')] -%}
        {%- elif word in ('round', 'year', 'month', 'day') -%}
            {%- set token = 'filemart_sql.' ~ token -%}
        {%- elif word[0].isdigit() -%}
            {%- set token = token ~ '::float8' -%}
        {%- endif -%}
        {%- do reworded.append(token) -%}
    {%- endfor -%}
    {{- return(reworded | join ~ tokens[-1] ~ ('\n' ~ lacking[-1] if lacking[-1] else '')) -}}
{% endmacro %}
