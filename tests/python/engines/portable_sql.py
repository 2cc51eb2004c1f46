"""The rules of the SQL that DuckDB, SQL Server and Spark share. docs/engines.md has the reasons."""

import re

# Each means the same on all three engines, and is in SQL Server 2019.
FUNCTIONS = """
    abs acos asin atan avg cast ceiling coalesce concat concat_ws cos count day degrees dense_rank
    exp first_value floor lag last_value lead left log10 lower ltrim max min month nullif pi power
    radians rank replace right round row_number rtrim sign sin sqrt substring sum tan trim upper
    try_cast year
"""
WORDS_BEFORE_A_BRACKET = """
    all and as between by case distinct else except exists from having in intersect join not on or
    over select then union using filter values when where
"""
FORBIDDEN = {
    r"\bqualify\b": "qualify: filter a row_number() in the next CTE",
    r"\blimit\b|\btop\s*[(\d]": "limit or top: filter a row_number()",
    r"\busing\s*\(|\bnatural\s+join\b": "using: join with on",
    r"::": "'::': use cast",
    r"\|\|": "'||': use concat",
    r"\bfilter\s*\(": "filter: put a case inside the aggregate",
    r"\b(group|order)\s+by\s+([\w.]+\s*,\s*)*(\d+|all)\s*(,|\)|$|[a-z])": "an ordinal: name it",
    r"\(\s*with\b": "a nested with: move the CTE to the top",
    r"\b(true|false)\b": "a boolean: flags are 0 or 1",
    r"\bis\s+(not\s+)?distinct\s+from\b": "is distinct from: test for null",
    r"\bnulls\s+(first|last)\b|\bignore\s+nulls\b": "a nulls clause: use case",
    r"\b(ilike|interval)\b": "ilike or interval: use lower(), or a macro of macros/dialect",
    r"\bas\s+(varchar|text|string|double|real|timestamp|boolean)\s*[()]": (
        "a type that differs by engine: use as_text, as_double or as_timestamp"
    ),
    r"\bround\s*\([^(),]*\)": "round without digits: give 0",
}
# Fine in what a dialect macro writes for SQL Server, and nowhere else.
FORBIDDEN_IN_MODELS = {
    r"\bas\s+(float|datetime2?|nvarchar)\s*[()]": "a T-SQL type: use a macro of macros/dialect",
    r'"': "a quoted name, which is text on Spark",
}

_NOT_CODE = re.compile(r"--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'", re.DOTALL)
_JINJA = re.compile(r"""\{#.*?#\}|\{[{%](?:"[^"]*"|'[^']*'|[^"'])*?[%}]\}""", re.DOTALL)


def faults_in_model(text):
    """What is not portable in a file as it was typed."""
    sql = _JINJA.sub(" jinja. ", text)
    faults = _faults(sql, FORBIDDEN | FORBIDDEN_IN_MODELS, set())
    if any(each[0].startswith("'") and "\\" in each[0] for each in _NOT_CODE.finditer(sql)):
        faults.append("a backslash in text, which is an escape on Spark")
    if re.search(r"(?i)\blike\s+'[^']*\[", sql):
        faults.append("a [ in a like pattern, which starts a set on SQL Server")
    return faults


def faults_in_compiled(sql, dialect_functions):
    """What is not portable once the macros, and what was passed to them, are in place."""
    return _faults(sql, FORBIDDEN, dialect_functions)


def calls(sql):
    return set(re.findall(r"(?<![\w.])([a-z_]\w*)\s*\(", sql))


def _faults(sql, forbidden, other_functions):
    code = _NOT_CODE.sub(lambda each: "''" if each[0].startswith("'") else " ", sql).lower()
    known = {*FUNCTIONS.split(), *WORDS_BEFORE_A_BRACKET.split(), *other_functions}
    return [why for pattern, why in forbidden.items() if re.search(pattern, code)] + [
        f"{name}(): not on every engine, or not the same" for name in sorted(calls(code) - known)
    ]
