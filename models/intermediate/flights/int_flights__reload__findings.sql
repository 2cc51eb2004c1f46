-- A column that was declared after a file was read is null for it, whatever the file holds.
{{ config(materialized='table') }}

with files as (
    select
        load_id,
        case
            -- Release 0.1.0 kept no list, and did not read these.
            when declared_columns is null then 'taxi_out, wheels_off, wheels_on, taxi_in'
            else {{ columns_not_in('declared_columns') }}
        end as unread_columns
    from {{ ref('stg_flights__files') }}
),

findings as (
    select
        'needs_reload' as kind,
        load_id,
        concat('Declared since it was read, and so null: ', unread_columns, '.') as detail,
        'Run `filemart reload --area flights`.' as advice
    from files
    where unread_columns <> ''
)

{{ as_findings('flights') }}
