"""Edge cases of each dialect macro, and of the plain SQL that the project makes engines agree on.

They become one mart, so each takes the whole way from a model's text to the published copy.
"""

from datetime import datetime


def at(text):
    return f"""as_timestamp("'{text}'")"""


def call(macro, *arguments):
    return f"{{{{ {macro}({', '.join(arguments)}) }}}}"


def text(value):
    return call("as_text", f'''"'{value}'"''')


def number(spelling):
    return call("try_double", f'''"'{spelling}'"''')


def hashed(value):
    return call("text_hash", f"""as_text("'{value}'")""")


def holds(condition):
    return f"case when {condition} then 1 else 0 end"


time = datetime.fromisoformat
NO_TIME, NO_NUMBER, NO_TEXT = "as_timestamp('null')", "'cast(null as integer)'", "as_text('null')"
LEAP_EVE = at("2024-02-28 23:59:59.999999")

CASES = {
    "add_minutes": [
        (call("add_minutes", LEAP_EVE, "1"), time("2024-02-29 00:00:59.999999")),
        (call("add_minutes", at("2024-01-01"), "-1"), time("2023-12-31 23:59")),
        (call("add_minutes", at("2024-03-10 01:30:00"), "'30 + 30'"), time("2024-03-10 02:30")),
        (call("add_minutes", at("1987-10-01"), "as_double(1440)"), time("1987-10-02")),
        (call("add_minutes", NO_TIME, "1"), None),
        (call("add_minutes", LEAP_EVE, NO_NUMBER), None),
    ],
    "add_seconds": [
        (call("add_seconds", LEAP_EVE, "1"), time("2024-02-29 00:00:00.999999")),
        (call("add_seconds", at("1970-01-01"), "-3601"), time("1969-12-31 22:59:59")),
        (call("add_seconds", at("1970-01-01"), "2147483649"), time("2038-01-19 03:14:09")),
        (call("add_seconds", at("2024-01-01"), "'3600 + 1'"), time("2024-01-01 01:00:01")),
        (call("add_seconds", NO_TIME, "1"), None),
        (call("add_seconds", LEAP_EVE, NO_NUMBER), None),
    ],
    "apostrophe": [
        (f"concat('O', {call('apostrophe')}, 'Hare')", "O'Hare"),
        (f"replace(concat('a', {call('apostrophe')}), {call('apostrophe')}, '')", "a"),
    ],
    "as_double": [
        (f"{call('as_double', '7')} / 2", 3.5),
        (call("as_double", "16777217"), 16777217.0),
        (call("as_double", "'1e308'"), 1e308),
        (f"{call('as_double', '0.1')} + {call('as_double', '0.2')}", 0.1 + 0.2),
        (f"(select avg({call('as_double', repr('n'))}) from numbers)", 1.5),
        (call("as_double", "'null'"), None),
    ],
    "as_text": [
        (text("東京 Ж 🚀"), "東京 Ж 🚀"),
        (text("x" * 4001), "x" * 4001),
        (text(""), ""),
        (call("as_text", "'cast(-9007199254740993 as bigint)'"), "-9007199254740993"),
        (f"left({call('as_text', LEAP_EVE)}, 19)", "2024-02-28 23:59:59"),
        (holds(f"{text('a')} = {text('A')}"), 0),
        (holds(f"{text('é')} = {text('e')}"), 0),
        (holds(f"{text('Z')} < {text('a')}"), 1),
        (call("as_text", "'null'"), None),
    ],
    "as_timestamp": [
        (f"{{{{ {LEAP_EVE} }}}}", time("2024-02-28 23:59:59.999999")),
        (f"{{{{ {at('2024-03-31 02:30:00')} }}}}", time("2024-03-31 02:30")),
        (f"{{{{ {at('1500-01-01')} }}}}", time("1500-01-01")),
        (call("as_timestamp", '''"cast('2024-02-29' as date)"'''), time("2024-02-29")),
        (call("as_timestamp", "'null'"), None),
    ],
    "seconds_between": [
        (call("seconds_between", LEAP_EVE, at("2024-02-29")), 0.000001),
        (call("seconds_between", at("2024-01-01 00:00:01.5"), at("2024-01-01")), -1.5),
        (call("seconds_between", at("2024-03-10"), at("2024-03-11")), 86400.0),
        (call("seconds_between", at("1900-01-01"), at("2100-01-01")), 6311433600.0),
        (call("seconds_between", NO_TIME, LEAP_EVE), None),
    ],
    "start_of_hour": [
        (call("start_of_hour", LEAP_EVE), time("2024-02-28 23:00")),
        (call("start_of_hour", at("2024-03-10 02:00:00")), time("2024-03-10 02:00")),
        (call("start_of_hour", at("1969-12-31 23:30:00")), time("1969-12-31 23:00")),
        (call("start_of_hour", NO_TIME), None),
    ],
    "is_same": [
        (holds(call("is_same", "1", "1")), 1),
        (holds(call("is_same", "1", "2")), 0),
        (holds(call("is_same", "1", NO_NUMBER)), 0),
        (holds(call("is_same", NO_NUMBER, NO_NUMBER)), 1),
    ],
    "text_hash": [
        (holds(f"{hashed(a)} = {hashed(b)}"), int(a == b))
        for a, b in [("a", "a"), ("a", "A"), ("ж", "з"), ("1" * 40 + "a", "1" * 40 + "b")]
    ],
    "try_double": [
        (number(" -1.5 "), -1.5),
        (number("+.5"), 0.5),
        (number("1E3"), 1000.0),
        *((number(each), None) for each in ("", " ", ".", "-", "1,5", "1 000", "1-2", "abc")),
        *((number(each), None) for each in ("NaN", "Infinity", "1e999", "1_0", "1d", "0x1p3")),
        (call("try_double", NO_TEXT), None),
    ],
    "try_timestamp": [
        (call("try_timestamp", """\"'2024-02-29 23:59:59'\""""), time("2024-02-29 23:59:59")),
        (call("try_timestamp", """\"'2023-02-29 00:00:00'\""""), None),
        (call("try_timestamp", NO_TEXT), None),
    ],
    "plain_sql": [
        ("'東京'", "東京"),
        (holds("'a' = 'A'"), 0),
        (holds("'a' like 'A%'"), 0),
        (f"concat('a', {{{{ {NO_TEXT} }}}}, 1)", "a1"),
        ("concat('concat(', '--', '\"', '/*')", 'concat(--"/*'),
        (f"concat_ws('/', 'a', {{{{ {NO_TEXT} }}}}, 'b')", "a/b"),
        ("(select rising from places where n is null)", 1),
        ("(select falling from places where n is null)", 3),
        ("-7 % 2", -1),
        ("7 / 2e0", 3.5),
        (holds("'Z' < 'a'"), 1),
        ("(select min(word) from words)", "Z"),
        ("upper('zoë')", "ZOË"),
        (f"round({call('as_double', '2.5')}, 0)", 3.0),
        (f"round({call('as_double', '-0.125')}, 2)", -0.13),
        (
            f"cast(year({{{{ {LEAP_EVE} }}}}) * 100 + month({{{{ {LEAP_EVE} }}}}) as integer)",
            202402,
        ),
    ],
}


def model():
    columns = ",\n".join(
        f"    {sql} as {name}_{index}"
        for name, cases in CASES.items()
        for index, (sql, _) in enumerate(cases)
    )
    return f"""
-- A comment's apostrophe starts no text.
-- A model that reads nothing is built by every run, so: {{{{ ref('stg_lake__reads') }}}}
with numbers as (
    select 1 as n union all select 2 as n union all select cast(null as integer) as n
),

words as (
    select case when n = 1 then 'a' else 'Z' end as word from numbers
),

places as (
    select
        n,
        row_number() over (order by n) as rising,
        row_number() over (order by n desc) as falling
    from numbers
)

select
{columns}
"""
