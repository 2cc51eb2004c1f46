"""Which container FILEMART_STORAGE names, and how to sign in. No message quotes a setting."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from loaders.errors import UsageError

_ADDRESS = re.compile(
    r"(?i:az|abfss?)://(?P<container>[a-z0-9][a-z0-9-]{1,61}[a-z0-9])"
    r"(?:@(?P<account>[a-z0-9]+)\.(?:dfs|blob)\.(?P<cloud>[a-z0-9.-]+))?(?P<prefix>/[^?*\[\\]*)?"
)


@dataclass(frozen=True)
class BlobSettings:
    """At most one of the last three is set."""

    container: str
    prefix: str  # empty, or ending in a slash
    account: str = ""
    endpoint: str = ""  # a connection string brings its own
    connection_string: str = field(default="", repr=False)
    sas_token: str = field(default="", repr=False)
    entra_id: bool = False


def blob_settings(environment: Mapping[str, str]) -> BlobSettings:
    def setting(name: str) -> str:
        return environment.get(name, "").strip().strip("\"'")

    settings = _place(setting("FILEMART_STORAGE"))
    method = setting("FILEMART_AZURE_AUTH").lower()
    if method not in ("", "entra"):
        raise UsageError("FILEMART_AZURE_AUTH must be entra, or not set.")
    if method:
        settings = replace(settings, entra_id=True)
    elif connection_string := setting("AZURE_STORAGE_CONNECTION_STRING"):
        return replace(settings, connection_string=connection_string)
    elif sas_token := setting("AZURE_STORAGE_SAS_TOKEN"):
        settings = replace(settings, sas_token=sas_token.lstrip("?"))
    else:
        raise UsageError(
            "FILEMART_STORAGE is set, but it has no credentials. Set "
            "AZURE_STORAGE_CONNECTION_STRING or AZURE_STORAGE_SAS_TOKEN, or for Entra ID set "
            "FILEMART_AZURE_AUTH=entra."
        )

    endpoint = setting("AZURE_STORAGE_SERVICE_ENDPOINT") or settings.endpoint
    if not endpoint and not setting("AZURE_STORAGE_ACCOUNT"):
        raise UsageError(
            "No storage account is named. Set AZURE_STORAGE_ACCOUNT, or give FILEMART_STORAGE as "
            "abfss://container@account.dfs.core.windows.net/prefix."
        )
    public = f"https://{setting('AZURE_STORAGE_ACCOUNT')}.blob.core.windows.net"
    return replace(settings, endpoint=endpoint or public)


def _place(address: str) -> BlobSettings:
    if "sig=" in address:
        raise UsageError("FILEMART_STORAGE holds a SAS token. Move it to AZURE_STORAGE_SAS_TOKEN.")
    match = _ADDRESS.fullmatch(address)
    folders = [each for each in (match["prefix"] or "").split("/") if each] if match else []
    if not match or {".", ".."} & set(folders):
        raise UsageError(
            "FILEMART_STORAGE must be az://container/prefix or "
            "abfss://container@account.dfs.core.windows.net/prefix, with the container in lower "
            "case. For a local folder, set FILEMART_HOME instead."
        )
    account = match["account"] or ""
    return BlobSettings(
        container=match["container"],
        prefix="".join(f"{folder}/" for folder in folders),
        account=account,
        # A Data Lake account serves the same files at its Blob endpoint.
        endpoint=f"https://{account}.blob.{match['cloud']}" if account else "",
    )
