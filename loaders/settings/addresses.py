"""Keep secrets out of inboxes' addresses, which are copied to dbt's artifacts and printed.

A secret cannot be told by its looks, so only what is known to be harmless is let through.
"""

import re
from urllib.parse import parse_qsl

# In these protocols, what stands before the @ is a user or a container. Elsewhere it is a token.
_NAME_A_USER = {"sftp", "ssh", "ftp", "smb", "hdfs", "webhdfs", "abfs", "abfss", "az", "oci"}

_URL = re.compile(r"(\w+)://(?:([^/]*)@)?[^?#]*(?:\?([^#]*))?(?:#(.*))?", re.DOTALL)
_PASSWORD = re.compile(r"://[^/@:]*:(?!\d+/)[^@]*@")  # which may hold a slash, unlike a port

_ABOUT_FORMAT = {"accesstype", "download", "encoding", "fmt", "format", "gid", "output", "sheet"}
_SECRET_NAME = re.compile(r"auth|code|cred|key|pass|pin|pw|secret|session|sig|token", re.IGNORECASE)
_SHORT_OR_A_DATE = re.compile(r".{0,6}|\d{4}-?\d\d-?\d\d")


def secret_in(address: str) -> str | None:
    """Where the address may hold a secret and what to do about it, without quoting the secret."""
    for protocol, user, query, fragment in _URL.findall(address):
        is_http = protocol.lower() in ("http", "https")
        if _PASSWORD.search(address) or (user and protocol.lower() not in _NAME_A_USER):
            return _advice("before the @", "FILEMART_HTTP_USER" if is_http else None)
        # Elsewhere, a question mark with no equals sign after it is a wildcard.
        if (is_http or "=" in query) and not all(map(_is_harmless, query.split("&"))):
            return _advice("after the ?", "FILEMART_HTTP_QUERY" if is_http else None)
        if is_http and fragment:
            return "after the #. Take that part out, since it is never sent to the server"
    return None


def _is_harmless(parameter: str) -> bool:
    return all(
        (name.lower() in _ABOUT_FORMAT and "=" not in value)
        or (not _SECRET_NAME.search(name) and bool(_SHORT_OR_A_DATE.fullmatch(value or name)))
        for name, value in parse_qsl(parameter, keep_blank_values=True)
    )


def _advice(where: str, variable: str | None) -> str:
    if variable:
        return f"{where}. Move that part to the variable {variable}_<SOURCE>"
    return f"{where}. Take that part out: docs/inboxes.md names the variables for credentials"
