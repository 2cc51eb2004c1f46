{#- A depth may be corrected by up to a joint of pipe, at any moment. -#}
{% macro joint_m() -%} 10 {%- endmacro %}


{% macro fastest_m_per_h() -%} {{ var('fastest_drilling_m_per_h', 300) }} {%- endmacro %}


{#- The fastest that a true depth can change. The bit trips at up to a metre a second. -#}
{% macro speed_limit(meaning) -%}
    case when {{ meaning }} = 'bit_depth' then 3600 else {{ fastest_m_per_h() }} end
{%- endmacro %}


{#- The most that a depth can change in so many seconds; by default, at the fastest a rig drills. -#}
{% macro reach_m(seconds, m_per_h=none) -%}
    ({{ joint_m() }} + {{ seconds }} * {{ m_per_h or fastest_m_per_h() }} / 3600)
{%- endmacro %}
