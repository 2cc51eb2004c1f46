"""The rules of the SQL that DuckDB, PostgreSQL, SQL Server and Spark share."""

import re

# Each means the same on every engine, and is in SQL Server 2019.
FUNCTIONS = """
    abs acos asin atan avg cast ceiling coalesce concat concat_ws cos count day degrees dense_rank
    exp first_value floor lag last_value lead left log10 lower ltrim max min month nullif pi power
    radians rank replace right round row_number rtrim sign sin sqrt substring sum tan trim upper
    year
"""
WORDS_BEFORE_A_BRACKET = """
    all and as between by case distinct else except exists from having in intersect join not on or
    over select then union using filter values when where
"""
FORBIDDEN = {
    r"\bqualify\b": "SQL Server has no qualify: filter a row_number() in the next CTE",
    r"\blimit\b|\btop\s*[(\d]": "SQL Server has no limit, the others no top: filter a row_number()",
    r"\busing\s*\(|\bnatural\s+join\b": "SQL Server has no using or natural join: join with on",
    r"::": "SQL Server has no '::' cast: use cast",
    r"\|\|": "SQL Server 2019 has no '||': use concat",
    r"\bfilter\s*\(": "SQL Server has no filter clause: put a case inside the aggregate",
    r"\b(group|order)\s+by\s+([\w.]+\s*,\s*)*(\d+|all)\s*(,|\)|$|[a-z])": (
        "SQL Server refuses an ordinal or `all` in group by and in a window: name the columns"
    ),
    r"\(\s*with\b": "SQL Server refuses a nested with: move the CTE to the top",
    r"\b(true|false)\b": "SQL Server has no boolean values: use 0 and 1",
    r"\bis\s+(not\s+)?distinct\s+from\b": "SQL Server 2019 has no `is distinct from`: use is_same",
    r"\bnulls\s+(first|last)\b|\bignore\s+nulls\b": "SQL Server 2019 has no nulls clause: use case",
    r"\bilike\b": "SQL Server has no ilike: use lower() and like",
    r"\binterval\b": "SQL Server has no interval: use add_minutes or add_seconds",
    r"\bas\s+(varchar|text|string|double|real|timestamp|boolean)\s*[()]": (
        "SQL Server lacks this type, or means another by it: use as_text, as_double or as_timestamp"
    ),
    r"\bround\s*\([^(),]*\)": "SQL Server refuses round without digits: give 0",
}
# Fine in what a dialect macro writes for SQL Server, and nowhere else.
FORBIDDEN_IN_MODELS = {
    r"\bas\s+(float|datetime2?|nvarchar)\s*[()]": (
        "the other engines lack this T-SQL type, or mean another by it: "
        "use as_text, as_double or as_timestamp"
    ),
    r'"': "Spark reads a quoted name as text: choose a name that needs no quotes",
}

_NOT_CODE = re.compile(r"--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'", re.DOTALL)
_JINJA = re.compile(r"""\{#.*?#\}|\{[{%](?:"[^"]*"|'[^']*'|[^"'])*?[%}]\}""", re.DOTALL)


def faults_in_model(text):
    """What is not portable in a file as it was typed."""
    sql = _JINJA.sub(" jinja. ", text)
    faults = _faults(sql, FORBIDDEN | FORBIDDEN_IN_MODELS, set())
    if any(each[0].startswith("'") and "\\" in each[0] for each in _NOT_CODE.finditer(sql)):
        faults.append("Spark reads a backslash in text as an escape: keep such text in a seed")
    if re.search(r"(?i)\blike\s+'[^']*\[", sql):
        faults.append("SQL Server reads [ in a like pattern as a set: use replace, left or right")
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
        f"{name}() is not the same on every engine: use one of FUNCTIONS, or dialect.sql"
        for name in sorted(calls(code) - known)
    ]
