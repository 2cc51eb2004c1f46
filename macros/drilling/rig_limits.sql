{#- A depth may be corrected by up to a joint of pipe, at any moment. -#}
{% macro joint_m() -%} 10 {%- endmacro %}


{% macro fastest_m_per_h() -%} {{ var('fastest_drilling_m_per_h', 300) }} {%- endmacro %}


{#- The most that the hole can deepen between two times. Given the column of a curve's meaning, it
    is the most that the curve can change, since the bit trips at up to a metre a second. -#}
{% macro reach_m(earlier, later, meaning=none) -%}
    ({{ joint_m() }} + {{ seconds_between(earlier, later) }} / 3600 * {% if meaning -%}
        case when {{ meaning }} = 'bit_depth' then 3600 else {{ fastest_m_per_h() }} end
    {%- else %}{{ fastest_m_per_h() }}{% endif %})
{%- endmacro %}


{#- A rig's clock that was never set reads 1970 or 1900. -#}
{% macro is_possible_log_time(measured_at, loaded_at) -%}
    (year({{ measured_at }}) > 1970 and {{ is_possible_time(measured_at, loaded_at) }})
{%- endmacro %}


{#- The most that the hole can deepen in one step, with no others like it. Between readings that are
    minutes apart, even the fastest drilling makes a series of steps. -#}
{% macro lone_step_m(earlier, later) -%}
    case
        when {{ seconds_between(earlier, later) }} < 15 * 60 then {{ joint_m() }}
        else {{ reach_m(earlier, later) }}
    end
{%- endmacro %}
