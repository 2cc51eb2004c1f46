{#- BTS counts a cause's minutes for late flights only. Null if the file has no such column. -#}
{% macro late_minutes_of(cause) -%}
    case when reports_{{ cause }}_delay = 1 then is_late * coalesce({{ cause }}_delay_minutes, 0) end
{%- endmacro %}


{#- A cause's share of one late flight. It is 0 if all_causes is 0 or unknown, and null if the
    cause's own minutes are unknown. -#}
{% macro share_of(minutes) -%}
    case when all_causes > 0 then {{ minutes }} / all_causes else 0 * {{ minutes }} end
{%- endmacro %}


{#- A cause's share of late flights. If the share of one is unknown, so is the sum. -#}
{% macro late_flights_of(cause) -%}
    case
        when count(case when {{ cause }}_minutes > 0 and has_shares = 0 then 1 end) = 0
            then sum({{ cause }}_share)
    end
{%- endmacro %}
