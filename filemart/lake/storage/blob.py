"""Storage in an Azure Blob container."""

import errno
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast
from urllib.parse import urlsplit

from azure.core import MatchConditions
from azure.core.exceptions import AzureError
from azure.storage.blob import BlobClient, BlobProperties

from filemart.lake.storage.base import Stored
from filemart.lake.storage.blob_client import container_client, error_code, translated
from filemart.lake.storage.blob_filesystem import LakeFileSystem
from filemart.lake.storage.blob_settings import BlobSettings
from filemart.workspace import Workspace

PAGE_SIZE = 5000
FIRST_FLUSH_SECONDS = 3600

_IN_MEMORY_BYTES = 4 << 20
_OUTAGE_SECONDS = 30
_ATTEMPTS = 3


class BlobStorage:
    def __init__(self, workspace: Workspace, settings: BlobSettings) -> None:
        self._workspace, self._settings = workspace, settings
        self._container = container_client(settings)
        self._outage: tuple[float, str] = (0.0, "")  # until when it is assumed, and its cause

    def __reduce__(self) -> tuple[Any, ...]:
        return BlobStorage, (self._workspace, self._settings)

    def url(self, key: str) -> str:
        return f"az://{self._settings.container}/{self._settings.prefix}{key}"

    def filesystem(self) -> LakeFileSystem:
        return LakeFileSystem(self.url(""), self.stat, self._read_range)

    def prepare(self, folder: str) -> None:
        pass

    def list(self, folder: str) -> Iterator[Stored]:
        start = f"{self._settings.prefix}{folder}/"
        with self._request(folder):
            for blob in self._container.list_blobs(start, ["metadata"], results_per_page=PAGE_SIZE):
                if not _is_folder(blob):
                    yield _stored(blob.name.removeprefix(self._settings.prefix), blob)

    def stat(self, key: str) -> Stored | None:
        blob = self._properties(key)
        return _stored(key, blob) if blob else None

    def is_being_written(self, key: str) -> bool:
        blob = self._properties(key)
        if not blob:
            return False
        # The Data Lake API creates a file empty and fills it at the flush. A blob that was
        # uploaded empty has a checksum.
        awaits_flush = not blob.size and not blob.content_settings.content_md5
        return (
            blob.copy.status == "pending"
            or blob.lease.status == "locked"
            or (awaits_flush and time.time() - blob.last_modified.timestamp() < FIRST_FLUSH_SECONDS)
        )

    def open(self, key: str) -> BinaryIO:
        """A whole copy, so that what happens to the blob afterwards cannot break the read."""
        with ExitStack() as on_failure:
            copy = on_failure.enter_context(
                SpooledTemporaryFile(_IN_MEMORY_BYTES, dir=str(self._workspace.work_dir("scratch")))
            )
            for _ in range(_ATTEMPTS):
                copy.seek(0)
                # The SDK asks for each further piece only if the blob is still the same.
                with self._request(key, tolerated=("ConditionNotMet",)) as blob:
                    blob.download_blob(decompress=False).readinto(copy)
                    copy.truncate()
                    copy.seek(0)
                    on_failure.pop_all()
                    return cast(BinaryIO, copy)
        raise FileNotFoundError(errno.ENOENT, "it was replaced while being read", self.url(key))

    def put(self, key: str, content: bytes | Path) -> None:
        # Of two that upload one large blob at once, the first to finish voids the other's blocks.
        for tolerated in [("InvalidBlockList",)] * (_ATTEMPTS - 1) + [()]:
            with (
                self._request(key, tolerated) as blob,
                content.open("rb") if isinstance(content, Path) else nullcontext(content) as data,
            ):
                blob.upload_blob(data, overwrite=True)
                return

    def sync(self) -> None:
        """The service answers a write only once it is durable."""

    def create(self, key: str, content: bytes) -> bool:
        writer = secrets.token_hex(16)
        taken = ("BlobAlreadyExists", "ConditionNotMet", "InvalidBlockList")
        with self._request(key, tolerated=taken) as blob:
            blob.upload_blob(content, overwrite=False, metadata={"writer": writer})
            return True
        # When the answer to a write is lost, the retry finds the key taken: by ourselves.
        with self._request(key) as blob:
            return blob.get_blob_properties().metadata.get("writer") == writer

    def remove(self, key: str, version: str | None = None) -> None:
        with suppress(FileNotFoundError), self._request(key, ("ConditionNotMet",)) as blob:
            # The service refuses to delete a blob without its snapshots.
            if version:
                unchanged = MatchConditions.IfNotModified
                blob.delete_blob("include", etag=f'"{version}"', match_condition=unchanged)
            else:
                blob.delete_blob("include")

    def begin(self, key: str) -> None:
        with self._request(key, ("BlobAlreadyExists", "ConditionNotMet")) as blob:
            blob.create_append_blob(match_condition=MatchConditions.IfMissing)

    def append(self, key: str, content: bytes, at: int | None = None) -> bool:
        with suppress(FileNotFoundError):
            with self._request(key, ("AppendPositionConditionNotMet",)) as blob:
                blob.append_block(content, appendpos_condition=at)
                return True
            # When the answer to a write is lost, the retry finds the place taken: by ourselves.
            with self._request(key, ("InvalidRange",)) as blob:
                return blob.download_blob(at, len(content)).readall() == content
        return False

    def _read_range(self, key: str, start: int, length: int) -> bytes:
        with self._request(key) as blob:
            return blob.download_blob(start, length).readall()

    def _properties(self, key: str) -> BlobProperties | None:
        with suppress(FileNotFoundError), self._request(key) as blob:
            found = blob.get_blob_properties()
            return None if _is_folder(found) else found
        return None

    @contextmanager
    def _request(self, key: str, tolerated: tuple[str, ...] = ()) -> Iterator[BlobClient]:
        """A blob's client. A tolerated error code leaves the block quietly."""
        # Otherwise each of a thousand files, or of a build's models, would wait out the retries.
        until, cause = self._outage
        if time.monotonic() < until:
            raise ConnectionError(errno.ECONNABORTED, cause, self.url(key))
        try:
            yield self._container.get_blob_client(self._settings.prefix + key)
        except AzureError as error:
            if error_code(error) not in tolerated:
                failure = translated(error, self.url(key), urlsplit(self._container.url).netloc)
                if isinstance(failure, ConnectionError):
                    self._outage = time.monotonic() + _OUTAGE_SECONDS, str(failure.strerror)
                raise failure from None


def _is_folder(blob: BlobProperties) -> bool:
    """Hierarchical namespaces and Hadoop list each folder as an empty blob with this mark."""
    marks = {name.lower(): str(value).lower() for name, value in (blob.metadata or {}).items()}
    return marks.get("hdi_isfolder") == "true" or blob.name.endswith("/")


def _stored(key: str, blob: BlobProperties) -> Stored:
    # A listing gives the ETag without the quotes that a header has.
    return Stored(key, blob.size, blob.last_modified.timestamp(), blob.etag.strip('"'))
