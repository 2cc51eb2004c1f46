{#- The ledger's position, the files that hold its entries, and the parts that it names. The newest
    checkpoint stands for all commits up to it, together with the checkpoints that it follows. -#}
{% macro read_ledger() %}
    {%- set copied = ledger_files('archive/_ledger/*') | map(attribute='position') | list -%}
    {%- set checkpoints = ledger_files('lake/checkpoints') -%}
    {%- set listed = ledger_files('lake/ledger/*', after=checkpoints[0].position if checkpoints else 0) + checkpoints -%}
    {%- set position = listed[0].position if listed else 0 -%}
    {%- if copied and copied[0] > position -%}
        {%- do stop_at_damage('The lake lacks commit ' ~ copied[0] ~ ', of which the archive has a copy.') -%}
    {%- endif -%}

    {%- set facts = facts_of(listed | map(attribute='key') | list) if listed else {} -%}
    {%- set files, parts, retired, wanted = [], {}, {}, [position] -%}
    {%- for file in listed -%}
        {%- if file.position == wanted[-1] -%}
            {%- set known, is_checkpoint = facts.get(file.position), 'checkpoints' in file.key -%}
            {%- do stop_at_damage(file.key ~ ' is damaged.') if not known -%}
            {%- if known.format_version > 3 -%}
                {%- do exceptions.raise_compiler_error('The lake has a later format than this project. Run `filemart upgrade`.') -%}
            {%- endif -%}
            {%- do files.append(file.key) -%}
            {%- do wanted.append(known.get('follows', 0) if is_checkpoint else file.position - 1) -%}
            {%- if not is_checkpoint or file.key == checkpoints[0].key -%}
                {%- do retired.update(known.retired) -%}
                {%- for part in known.parts if part[1] not in parts and part[1] not in retired -%}
                    {%- do parts.update({part[1]: {'table': part[0], 'key': part[1], 'size': part[2], 'sha256': part[4:] | join('')}}) -%}
                {%- endfor -%}
            {%- endif -%}
        {%- endif -%}
    {%- endfor -%}
    {%- do stop_at_damage('The lake lacks commit ' ~ wanted[-1] ~ '.') if wanted[-1] -%}
    {{ return({'position': position, 'files': files, 'parts': parts.values() | list}) }}
{% endmacro %}


{#- The numbered files of a folder, newest first. -#}
{% macro ledger_files(folder, after=0) %}
    {%- set query -%}
        select
            try_cast(parse_filename(file, true) as integer) as position,
            array_to_string(parse_path(file, 'both_slash')[-{{ folder.split('/') | length + 1 }}:], '/')
        from glob({{ in_home([folder ~ '/*.parquet']) }})
        where position > {{ after }}
        order by position desc {{ 'limit 1' if folder.startswith('archive') }}
    {%- endset -%}
    {%- set files = [] -%}
    {%- for row in run_query(query).rows -%}
        {%- do files.append({'position': row[0] | int, 'key': row[1]}) -%}
    {%- endfor -%}
    {{ return(files) }}
{% endmacro %}


{#- What each sound file says of itself, by position. A file holds its own SHA-256, taken while
    question marks stood in its place. Those of format 1 have none. -#}
{% macro facts_of(keys) %}
    {%- set query -%}
        select facts
        from (
            select file_name, decode(value) as facts, coalesce(facts ->> 'sha256', '') as seal
            from parquet_kv_metadata({{ in_home(keys) }}) where key = 'filemart'
        )
        inner join read_blob({{ in_home(keys) }}) on file_name = filename
        where (facts ->> 'format_version') = '1'
            or seal = sha256(unhex(replace(hex(content), hex(seal), hex(repeat('?', 64)))))
    {%- endset -%}
    {%- set facts = {} -%}
    {%- for row in run_query(query).rows -%}
        {%- set known = fromjson(row[0]) -%}
        {%- do facts.update({known.position: known}) -%}
    {%- endfor -%}
    {{ return(facts) }}
{% endmacro %}


{#- A part that has matched its checksum is not read again for a day, unless it changes. -#}
{% macro check_parts(parts) %}
    {%- set unchecked -%}
        create table if not exists raw.filemart_checked_parts (key varchar, modified_ms bigint, checked_at timestamptz);
        delete from raw.filemart_checked_parts where epoch(checked_at) < epoch(now()) - 24 * 3600;
        select part.key, part.sha256, coalesce(stored.size = part.size, false)
        from (values
            {%- for part in parts %}
                ('{{ part.key }}', {{ part.size }}, '{{ part.sha256 }}'){{ ',' if not loop.last }}
            {%- endfor %}
        ) as part (key, size, sha256)
        left join read_blob({{ in_home(['lake/parts/*/*.parquet']) }}) as stored
            on parse_filename(stored.filename) = parse_filename(part.key)
                and parse_path(stored.filename, 'both_slash')[-2] = parse_path(part.key)[-2]
        anti join raw.filemart_checked_parts as checked
            on part.key = checked.key and part.size = stored.size and epoch_ms(stored.last_modified) = checked.modified_ms
    {%- endset -%}
    {%- for part in (run_query(unchecked).rows if parts else []) -%}
        {%- set check -%}
            insert into raw.filemart_checked_parts
            select '{{ part[0] }}', epoch_ms(last_modified), now() from read_blob({{ in_home([part[0]]) }})
            {% if part[1] %} where sha256(content) = '{{ part[1] }}' {% endif %}
            returning key
        {%- endset -%}
        {%- do stop_at_damage(part[0] ~ ' is missing or damaged.') if not (part[2] and run_query(check).rows | list) -%}
    {%- endfor -%}
{% endmacro %}


{#- A home notes the position and id of the last commit that it has seen. -#}
{% macro check_not_backwards(position) %}
    {%- set query -%}
        select 1
        from (select string_split(trim(content), ' ') as seen from read_text({{ in_home(['warehouse/has-lak[e]']) }}))
        where coalesce(try_cast(seen[1] as bigint), 1) > {{ position }}
            or (seen[2] <> '0' and seen[2] not in (select cast(commit_id as varchar) from raw.lake_ledger))
    {%- endset -%}
    {%- do stop_at_damage('The lake lacks commits that this home has seen.') if run_query(query).rows | list -%}
{% endmacro %}


{% macro stop_at_damage(cause) %}
    {%- do exceptions.raise_compiler_error(cause ~ ' Run `filemart verify --repair`.') -%}
{% endmacro %}
