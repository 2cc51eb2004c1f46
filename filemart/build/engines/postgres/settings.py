"""Which PostgreSQL server to reach, as whom, and how far to trust it."""

import os
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import certifi

from loaders.errors import UsageError

SSL_MODES = ("verify-full", "verify-ca", "require", "prefer", "allow", "disable")
# This machine, or the folder of a socket. profiles.yml has the same pattern.
_LOOPBACK = re.compile(r"(?i)localhost|127(\.\d+){3}|::1|/[^,]*")
_SHARED_FIELDS = ("host", "port", "user", "password", "connect_timeout", "sslcert", "sslkey")


@dataclass(frozen=True)
class Login:
    place: str
    options: dict[str, Any] = field(repr=False)  # libpq's
    role: str | None
    is_hosted: bool  # set by the profile of someone's own project, and not by filemart's variables

    def name_of(self, target_field: str) -> str:
        """A setting, as the user knows it."""
        if self.is_hosted:
            return f"the target's {target_field}"
        return f"FILEMART_POSTGRES_{target_field.upper()}"


def setting(name: str, default: str = "") -> str:
    """One FILEMART_POSTGRES_ variable."""
    return os.environ.get(f"FILEMART_POSTGRES_{name}") or default


def served_schema() -> str:
    return setting("SCHEMA", "public")


def target_of_variables() -> Any:
    """What profiles.yml makes of the variables, for a command that builds nothing there."""
    # Imported here, as it takes a second, for which a run would otherwise wait before it loads.
    from dbt.adapters.postgres.connections import PostgresCredentials

    port: Any = setting("PORT", "5432")
    if not port.isdecimal():
        raise UsageError(f"FILEMART_POSTGRES_PORT must be a number, not {port!r}.")
    host, port = setting("HOST"), int(port)
    return PostgresCredentials(
        host=host,
        port=port,
        database=setting("DATABASE", "filemart"),
        schema="filemart",
        user=setting("USER"),
        password=setting("PASSWORD"),
        sslmode=setting("SSLMODE", _default_mode(host)),
    )


def login_of(target: Any, is_hosted: bool = False) -> Login:
    options = {name: getattr(target, name) for name in _SHARED_FIELDS} | {
        "dbname": target.database,
        "sslmode": target.sslmode or os.environ.get("PGSSLMODE") or _default_mode(target.host),
    }
    if options["sslmode"].startswith("verify"):
        options["sslrootcert"] = target.sslrootcert or _authorities()
    else:  # given authorities, libpq verifies under `require` too
        options["sslrootcert"] = target.sslrootcert
    place = f"PostgreSQL {target.host}:{target.port}, database {target.database}"
    login = Login(place, options, target.role, is_hosted)
    for name in ("host", "user"):
        if not options[name]:
            raise UsageError(f"Set {login.name_of(name)}: see docs/engines.md.")
    if options["sslmode"] not in SSL_MODES:
        raise UsageError(
            f"Set {login.name_of('sslmode')} to one of {', '.join(SSL_MODES)}, "
            f"not {options['sslmode']!r}."
        )
    return login


def _default_mode(host: str) -> str:
    return "prefer" if _LOOPBACK.fullmatch(host) else "verify-full"


def _authorities() -> str:
    """The file that libpq would read or, as it knows no other, the machine's own."""
    windows_home = os.environ.get("APPDATA")
    folder = Path(windows_home, "postgresql") if windows_home else Path.home() / ".postgresql"
    own = str(folder / "root.crt") if (folder / "root.crt").exists() else None
    machines = ssl.get_default_verify_paths().cafile or certifi.where()
    return os.environ.get("PGSSLROOTCERT") or own or machines
