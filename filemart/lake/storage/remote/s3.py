"""A prefix of an S3 bucket."""

import os
from typing import Any

from filemart.lake.storage.base import UnavailableError
from filemart.lake.storage.remote.server import Server
from loaders.errors import FilemartError, needs_extra

_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")


class S3(Server):
    secrets = (*_KEYS, "AWS_SESSION_TOKEN")

    def connect(self) -> Any:
        with needs_extra("s3"):
            from s3fs import S3FileSystem  # type: ignore[import-untyped]
        key, secret = map(self.setting, _KEYS)
        # A token belongs to one key, so an area with its own key does not borrow the general one.
        own = f"_{self.area.upper()}"
        token = os.environ.get(f"AWS_SESSION_TOKEN{own if _KEYS[0] + own in os.environ else ''}")
        if (method := self.setting("FILEMART_S3_AUTH")) not in (None, "default"):
            raise FilemartError("FILEMART_S3_AUTH must be default, or not set")
        if bool(key) != bool(secret):
            raise FilemartError("set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither")
        return S3FileSystem(
            anon=not key and not method,
            **{"key": key, "secret": secret, "token": token} if key else {},
            endpoint_url=self.setting("AWS_ENDPOINT_URL"),
            use_listings_cache=False,
            skip_instance_cache=True,
        )

    def exists(self) -> bool:
        """Asked of the prefix alone, since a key may have no right to list the whole bucket."""
        bucket, _, prefix = self.path("").partition("/")
        found = self.filesystem.call_s3("list_objects_v2", Bucket=bucket, Prefix=prefix, MaxKeys=1)
        return bool(found.get("Contents")) or not prefix

    def download(self, key: str, target: str) -> None:
        with self.requests():
            try:
                self.filesystem.get_file(self.path(key), target)
            except PermissionError as error:
                answer = getattr(error.__cause__, "response", {})
                if answer.get("Error", {}).get("Code") != "InvalidObjectState":
                    raise
                raise UnavailableError(
                    "it is in an archive storage class, such as Glacier. Restore it in S3, or "
                    "narrow the inbox's pattern"
                ) from None

    def explain(self, error: BaseException) -> str:
        cause = super().explain(error)
        if isinstance(error, PermissionError):
            cause += ". Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or set FILEMART_S3_AUTH"
        return cause
