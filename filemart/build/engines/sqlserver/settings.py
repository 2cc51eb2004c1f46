"""Which server to reach, and as whom. dbt's adapter words the login, so both reach the same one."""

import os
from dataclasses import dataclass, field, replace
from typing import Any

from dbt_common.exceptions import DbtRuntimeError

from loaders.errors import UsageError, needs_extra

with needs_extra("sqlserver"):
    from dbt.adapters.sqlserver.sqlserver_auth import normalize_mssql_python_authentication
    from dbt.adapters.sqlserver.sqlserver_backend import build_mssql_python_connection_string
    from dbt.adapters.sqlserver.sqlserver_credentials import SQLServerCredentials
    from dbt.adapters.sqlserver.sqlserver_helpers import build_server_arg

DEFAULT_PORT = 1433

WINDOWS = "windows"  # which the adapter does not take as a method, but as `windows_login`

# The ways to sign in, and the target's fields that each needs. The driver also has
# ActiveDirectoryPassword and ActiveDirectoryIntegrated, but its bulk copy refuses them.
METHODS = {
    "sql": ("UID", "PWD"),
    WINDOWS: ("windows_login",),
    "ActiveDirectoryServicePrincipal": ("client_id", "client_secret"),
    "ActiveDirectoryInteractive": ("UID",),
    "ActiveDirectoryDeviceCode": (),
    "ActiveDirectoryMSI": (),
    "ActiveDirectoryDefault": (),
}
_VARIABLES = {"UID": "USER", "client_id": "USER", "PWD": "PASSWORD", "client_secret": "PASSWORD"}


@dataclass(frozen=True)
class Login:
    place: str
    connection_string: str = field(repr=False)
    is_hosted: bool  # set by the profile of someone's own project, and not by filemart's variables

    def name_of(self, target_field: str) -> str:
        """A setting, as the user knows it."""
        if self.is_hosted or target_field == "windows_login":
            return f"the target's {target_field}"
        variable = "TRUST_CERTIFICATE" if target_field == "trust_cert" else target_field.upper()
        return f"FILEMART_SQLSERVER_{_VARIABLES.get(target_field, variable)}"


def setting(name: str, default: str = "") -> str:
    """One FILEMART_SQLSERVER_ variable."""
    return os.environ.get(f"FILEMART_SQLSERVER_{name}") or default


def served_schema() -> str:
    return setting("SCHEMA", "dbo")


def target_of_variables() -> Any:
    """What profiles.yml makes of the variables, for a command that builds nothing there."""
    port, trust = setting("PORT", str(DEFAULT_PORT)), setting("TRUST_CERTIFICATE", "false").lower()
    if not port.isdecimal():
        raise UsageError(f"FILEMART_SQLSERVER_PORT must be a number, not {port!r}.")
    if trust not in ("true", "false"):
        raise UsageError("FILEMART_SQLSERVER_TRUST_CERTIFICATE must be true or false.")
    return SQLServerCredentials(
        host=setting("HOST"),
        port=int(port),
        database=setting("DATABASE", "filemart"),
        authentication=setting("AUTHENTICATION", "sql"),
        windows_login=setting("AUTHENTICATION").lower() == WINDOWS,
        trust_cert=trust == "true",
        UID=setting("USER"),
        PWD=setting("PASSWORD"),
        client_id=setting("USER"),
        client_secret=setting("PASSWORD"),
    )


def login_of(target: Any, is_hosted: bool = False) -> Login:
    """Refuses settings that the adapter would pass over in silence."""
    place = f"SQL Server {build_server_arg(target)}, database {target.database}"
    login = Login(place, "", is_hosted)
    if target.windows_login and (target.UID or target.PWD):
        raise UsageError(
            "Windows authentication signs in as the account that runs filemart. "
            f"Unset {login.name_of('UID')} and {login.name_of('PWD')}."
        )
    method = normalize_mssql_python_authentication(target.authentication) or ""
    needed = METHODS.get(WINDOWS if target.windows_login or method.lower() == WINDOWS else method)
    if needed is None:
        raise UsageError(
            f"Set {login.name_of('authentication')} to one of {', '.join(METHODS)}, "
            f"not {target.authentication!r}."
        )
    for name in ("host", *needed):
        if not getattr(target, name):
            raise UsageError(f"Set {login.name_of(name)}: see docs/engines.md.")
    if "\\" in target.host and target.port not in (None, DEFAULT_PORT):
        raise UsageError(
            f"{target.host} names an instance, so dbt would ignore {login.name_of('port')}. "
            "Give either the instance or its port."
        )
    try:
        return replace(login, connection_string=build_mssql_python_connection_string(target))
    except DbtRuntimeError as error:
        raise UsageError(f"{place}: {error.msg}") from None
