"""The SDK's client, and its failures as OSErrors that hold no secret."""

import errno
from typing import Any

from azure.core.exceptions import AzureError, ClientAuthenticationError, HttpResponseError
from azure.storage.blob import ContainerClient, ExponentialRetry

from filemart.lake.storage.blob_settings import BlobSettings
from loaders.errors import UsageError

_BLOCK_BYTES = 4 << 20


def container_client(settings: BlobSettings) -> ContainerClient:
    """Nothing is contacted yet. Only `entra_id` leads to the machine's own identity."""
    source = "AZURE_STORAGE_" + ("CONNECTION_STRING" if settings.connection_string else "SAS_TOKEN")
    try:
        client = _client(settings)
    except ValueError:
        raise UsageError(
            f"{source} or the account's address is malformed. Copy it again from the portal."
        ) from None
    if not client.credential and "sig=" not in client.url:
        raise UsageError(f"{source} holds no key or signature. Copy it again from the portal.")
    if settings.account and client.account_name not in (None, settings.account):
        raise UsageError(
            f"FILEMART_STORAGE names the account {settings.account}, but the credentials are "
            f"those of {client.account_name}."
        )
    return client


def _client(settings: BlobSettings) -> ContainerClient:
    options: dict[str, Any] = {
        # About 2, 4 and 8 s apart. The SDK's own policy waits a minute before it says anything.
        "retry_policy": ExponentialRetry(
            initial_backoff=0, increment_base=2, random_jitter_range=1
        ),
        "connection_timeout": 10,
        "read_timeout": 30,
        "max_single_put_size": _BLOCK_BYTES,
        "max_single_get_size": _BLOCK_BYTES,
    }
    if settings.connection_string:
        return ContainerClient.from_connection_string(
            settings.connection_string, settings.container, **options
        )
    if settings.entra_id:
        from azure.identity import DefaultAzureCredential

        options["credential"] = DefaultAzureCredential()
    else:
        options["credential"] = settings.sas_token
    return ContainerClient(settings.endpoint, settings.container, **options)


def error_code(error: AzureError) -> str:
    code = getattr(error, "error_code", None) or ""
    return str(getattr(code, "value", code))


def translated(error: AzureError, url: str, host: str) -> OSError:
    """The SDK's own text is never used: it can quote a signed address."""
    code = error_code(error)
    status = error.status_code if isinstance(error, HttpResponseError) else None
    # Only this means that a file is absent. A missing container must not pass for an empty lake.
    if code in ("BlobNotFound", "PathNotFound"):
        return FileNotFoundError(errno.ENOENT, "No such file", url)
    if code == "BlobArchived":
        return PermissionError(errno.EACCES, "it is in the archive tier; rehydrate it", url)
    if code == "ContainerNotFound":
        cause = f"{host} has no such container; create it, or correct FILEMART_STORAGE"
    elif status in (401, 403) or isinstance(error, ClientAuthenticationError):
        cause = (
            f"the credentials for {host} were refused ({code or 'sign-in failed'}); check that "
            "they are whole and current, and allow read, write, delete and list"
        )
    elif not status or status < 300:
        cause = f"Blob Storage at {host} cannot be reached; check the network and the address"
        return ConnectionError(errno.ECONNABORTED, cause, url)
    elif status >= 500:
        cause = f"Blob Storage at {host} is not available ({code or status}); try again later"
        return ConnectionError(errno.ECONNABORTED, cause, url)
    else:
        cause = f"Blob Storage refused the request ({code or status})"
    return OSError(errno.EIO, cause, url)
