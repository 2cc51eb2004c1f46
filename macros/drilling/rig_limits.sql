{#- A depth may be corrected by up to a joint of pipe, at any moment. -#}
{% macro joint_m() -%} 10 {%- endmacro %}


{% macro fastest_m_per_h() -%} {{ var('fastest_drilling_m_per_h', 300) }} {%- endmacro %}


{#- The most that a hole can deepen in so many seconds, in metres. -#}
{% macro drillable_m(seconds) -%}
    ({{ joint_m() }} + {{ seconds }} * {{ fastest_m_per_h() }} / 3600)
{%- endmacro %}


{#- The most that a hole deepens between two times, at a pace in metres a second. -#}
{% macro at_pace_m(pace, since, until) -%}
    ({{ joint_m() }} + {{ pace }} * {{ seconds_between(since, until) }})
{%- endmacro %}


{#- The most that a true depth can change. The bit trips at up to a metre a second. -#}
{% macro reachable_m(meaning, seconds) -%}
    case
        when {{ meaning }} = 'bit_depth' then {{ joint_m() }} + {{ seconds }}
        else {{ drillable_m(seconds) }}
    end
{%- endmacro %}


{#- A rig's clock that was never set reads 1970 or 1900. -#}
{% macro is_possible_log_time(measured_at, loaded_at) -%}
    (year({{ measured_at }}) > 1970 and {{ is_possible_time(measured_at, loaded_at) }})
{%- endmacro %}
