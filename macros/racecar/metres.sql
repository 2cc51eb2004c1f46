{#- Over a circuit the Earth is flat enough: a degree of its mean circumference is 111,195 m. -#}
{% macro metres_north(from_lat, to_lat) -%}
    (({{ to_lat }} - {{ from_lat }}) * 111195)
{%- endmacro %}


{#- The sine of a small angle is that angle, also across the date line. -#}
{% macro metres_east(from_lon, to_lon, at_lat) -%}
    (degrees(sin(radians({{ to_lon }} - {{ from_lon }}))) * 111195 * cos(radians({{ at_lat }})))
{%- endmacro %}


{% macro metres_between(from_lat, from_lon, to_lat, to_lon) -%}
    {{ length_of(metres_east(from_lon, to_lon, from_lat), metres_north(from_lat, to_lat)) }}
{%- endmacro %}


{% macro length_of(east, north) -%}
    sqrt(power({{ east }}, 2) + power({{ north }}, 2))
{%- endmacro %}


{#- How far a point lies along a heading, which has the columns east, north and magnitude. -#}
{% macro metres_ahead(east, north, heading) -%}
    ({{ east }} * {{ heading }}.east + {{ north }} * {{ heading }}.north) / nullif({{ heading }}.magnitude, 0)
{%- endmacro %}


{#- And how far to its right. -#}
{% macro metres_aside(east, north, heading) -%}
    ({{ east }} * {{ heading }}.north - {{ north }} * {{ heading }}.east) / nullif({{ heading }}.magnitude, 0)
{%- endmacro %}


{#- The least distance from 0, 0 to a straight step: to its start, its end or square to it. -#}
{% macro metres_from_step(from_east, from_north, to_east, to_north) -%}
    {%- set east = '(' ~ to_east ~ ' - ' ~ from_east ~ ')' -%}
    {%- set north = '(' ~ to_north ~ ' - ' ~ from_north ~ ')' -%}
    case
        when {{ from_east }} * {{ east }} + {{ from_north }} * {{ north }} >= 0
            then {{ length_of(from_east, from_north) }}
        when {{ to_east }} * {{ east }} + {{ to_north }} * {{ north }} <= 0
            then {{ length_of(to_east, to_north) }}
        else abs({{ from_east }} * {{ north }} - {{ from_north }} * {{ east }})
            / nullif({{ length_of(east, north) }}, 0)
    end
{%- endmacro %}


{#- Whether this is further than any car could go in the time, with 50 m for the GPS's error. -#}
{% macro is_jump(metres, seconds) -%}
    ({{ metres }} > 50 + 150 * ({{ seconds }}))
{%- endmacro %}
