-- What the macros of macros/filemart/adapters/ rely on. A run makes these whenever this file changes.

-- Text sorts by code point, as on the other engines, and upper() knows more letters than ASCII's.
-- A server on Windows cannot combine the two.
do $$
declare
    letters text;
begin
    foreach letters in array array[
        'C.UTF-8', (select cast(datctype as text) from pg_database where datname = current_database()), 'C'
    ] loop
        begin
            execute format(
                'create collation if not exists filemart_sql.exact (lc_collate = %L, lc_ctype = %L)', 'C', letters
            );
            return;
        exception when invalid_parameter_value or feature_not_supported then
        end;
    end loop;
end $$;

create or replace function filemart_sql.year(moment anyelement) returns bigint
language sql stable parallel safe as $$ select cast(date_part('year', moment) as bigint) $$;

create or replace function filemart_sql.month(moment anyelement) returns bigint
language sql stable parallel safe as $$ select cast(date_part('month', moment) as bigint) $$;

create or replace function filemart_sql.day(moment anyelement) returns bigint
language sql stable parallel safe as $$ select cast(date_part('day', moment) as bigint) $$;

-- PostgreSQL rounds a float only to a whole number, and takes a half to the even one.
create or replace function filemart_sql.round(value double precision, digits integer default 0)
returns double precision language sql immutable parallel safe as $$
    select case
        when not abs(value) < 4e15 / 10::float8 ^ digits then value
        when digits < 0 then trunc(value / 10::float8 ^ -digits + sign(value) / 2) * 10::float8 ^ -digits
        else trunc(value * 10::float8 ^ digits + sign(value) / 2) / 10::float8 ^ digits
    end
$$;

create or replace function filemart_sql.round(value numeric, digits integer default 0)
returns numeric language sql immutable parallel safe as $$ select round(value, digits) $$;

create or replace function filemart_sql.try_double(spelling text)
returns double precision language sql immutable parallel safe as $$
    select case
        when spelling !~ '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?0*[0-9]{1,4})? *$' then null
        when abs(cast(spelling as numeric)) < 5e-324 then 0
        when abs(cast(spelling as numeric)) <= 1.7976931348623157e308 then cast(spelling as float8)
    end
$$;

create or replace function filemart_sql.try_timestamp(spelling text)
returns timestamp language plpgsql stable as $$
begin
    -- Left to itself, PostgreSQL also reads such words as 'now'.
    return case when spelling ~ '^ *[0-9]{4}-' then cast(spelling as timestamp) end;
exception when data_exception then
    return null;
end $$;

-- What a view selects once it no longer fits the relation that it reads.
create or replace function filemart_sql.outdated(view_name text, definition text)
returns boolean language plpgsql stable as $$
begin
    raise 'The view % must be made again, since the columns that it reads have changed', view_name
    using hint = 'It was: ' || definition;
end $$;

-- Give a new table or view the name of another in its schema, and drop that one. A view is bound
-- to a relation and not to its name, so each that reads the old one is pointed at the new.
create or replace function filemart_sql.put_in_place(new_one regclass, wanted name)
returns void language plpgsql set search_path = pg_catalog as $$
declare
    place text := (select relnamespace::regnamespace::text from pg_class where oid = new_one);
    old_one regclass := to_regclass(place || '.' || quote_ident(wanted));
    old_kind "char" := (select relkind from pg_class where oid = old_one);
    new_kind "char" := (select relkind from pg_class where oid = new_one);
    readers regclass[];
    definitions text[];
    head text;
begin
    -- Two threads could otherwise each hold one table of a view that reads both.
    perform pg_advisory_xact_lock(hashtext('filemart_sql.put_in_place'));
    select array_agg(oid), array_agg(pg_get_viewdef(oid)) into readers, definitions
    from pg_class
    where oid <> old_one and oid in (
        select ev_class from pg_rewrite inner join pg_depend on objid = pg_rewrite.oid
        where classid = 'pg_rewrite'::regclass and refclassid = 'pg_class'::regclass and refobjid = old_one
    );

    -- Another role's view, or a materialized one, cannot be pointed elsewhere. So the old one stays.
    if old_kind = new_kind and filemart_sql.null_row(old_one) = filemart_sql.null_row(new_one) and exists (
        select from pg_class where oid = any(readers) and (relkind <> 'v' or not pg_has_role(relowner, 'usage'))
    ) then
        execute case new_kind
            when 'v' then format('create or replace view %s as %s; drop view %s', old_one, pg_get_viewdef(new_one), new_one)
            else format('truncate %1$s; insert into %1$s table %2$s; drop table %2$s; analyze %1$s', old_one, new_one)
        end;
        return;
    end if;

    if old_one is not null then
        execute format('alter table %s rename to __filemart_old', old_one);
    end if;
    execute format('alter table %s rename to %I', new_one, wanted);
    for i in 1 .. coalesce(cardinality(readers), 0) loop
        select format('create or replace view %s%s as ', readers[i], ' with (' || array_to_string(reloptions, ', ') || ')')
        into head from pg_class where oid = readers[i] and relkind = 'v' and pg_has_role(relowner, 'usage');
        continue when head is null;  -- the drop below then names it
        begin
            execute head || definitions[i];
        exception when syntax_error_or_access_rule_violation or data_exception then
            -- Dropping it would take along the views that read it. dbt will make its own anew.
            execute head || format(
                'select %s where filemart_sql.outdated(%L, %L)',
                filemart_sql.null_row(readers[i]), readers[i], definitions[i]
            );
        end;
    end loop;
    if old_one is not null then
        execute format('drop %s %s', case old_kind when 'v' then 'view' when 'm' then 'materialized view' else 'table' end, old_one);
    end if;
end $$;

-- The list of a select that gives nulls in the columns of a relation.
create or replace function filemart_sql.null_row(relation regclass)
returns text language sql stable as $$
    select string_agg(format(
        'cast(null as %s)%s as %I',
        format_type(atttypid, atttypmod),
        ' collate ' || nullif(attcollation, 0)::regcollation,
        attname
    ), ', ' order by attnum)
    from pg_attribute where attrelid = relation and attnum > 0 and not attisdropped
$$
