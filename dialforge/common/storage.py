"""Paths on a disk or in an object store. Code that takes a `Place` works on either."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from dialforge.common.errors import InputError
from dialforge.common.object_stores import connect

# One slash is enough, because a URL that has been through `Path` has lost the other.
_STORE_URL = re.compile(r"(?P<scheme>s3|gs|gcs):[/\\]+(?P<key>.*)", re.IGNORECASE | re.DOTALL)
_UNSUPPORTED_URL = re.compile(r"(abfss?|az|azure|ftp|hdfs|hf|https?|r2|s3[an]):[/\\]", re.IGNORECASE)
_RETRY_PAUSES_S = (1, 2, 4, 8, 15, 30, 60, 60, 60, 60)
# Arrow tells these apart only in its messages. An S3 error without a body, as from a proxy, has only its status.
_TEMPORARY_FAULT = re.compile(
    r"AWS Error (NETWORK_CONNECTION|SERVICE_UNAVAILABLE|INTERNAL_FAILURE|SLOW_DOWN|THROTTLING|REQUEST_TIMEOUT)"
    r"|AWS Error UNKNOWN \(HTTP status (408|429|500|502|503|504)\)"
    r"|google::cloud::Status\((UNAVAILABLE|INTERNAL|DEADLINE_EXCEEDED|RESOURCE_EXHAUSTED|ABORTED|UNKNOWN)"
)
# A store that has never answered this process is more likely misconfigured than down, so it gets no retries.
_schemes_that_answered: set[str] = set()


class _Stat(NamedTuple):
    st_size: int


@dataclass(frozen=True, order=True)
class ObjectPath:
    """An `s3://` or `gs://` URL with the methods of `Path` that datasets need, on Arrow's file systems.

    It holds no connection, so it can be pickled and sent to a worker. A request that fails raises `InputError`.
    """

    scheme: str  # "s3" or "gs"
    key: str  # the bucket, then the path within it

    def __str__(self) -> str:
        return f"{self.scheme}://{self.key}"

    def __truediv__(self, name: str) -> "ObjectPath":
        return ObjectPath(self.scheme, f"{self.key}/{name}")

    @property
    def name(self) -> str:
        return self.key.rpartition("/")[2]

    def resolve(self) -> "ObjectPath":
        return self

    def exists(self) -> bool:
        return bool(self._info().type.name != "NotFound")

    def is_file(self) -> bool:
        return bool(self._info().type.name == "File")

    def is_dir(self) -> bool:
        return bool(self._info().type.name == "Directory")

    def stat(self) -> _Stat:
        return _Stat(self._info().size or 0)

    def iterdir(self) -> Iterator["ObjectPath"]:
        from pyarrow.fs import FileSelector

        with self._store() as store:
            keys = [info.path.rstrip("/") for info in store.get_file_info(FileSelector(self.key, allow_not_found=True))]
        # Deleting a folder's last object leaves an empty object with the folder's own name.
        return (ObjectPath(self.scheme, key) for key in keys if key != self.key)

    def glob(self, pattern: str) -> Iterator["ObjectPath"]:
        """Return the children whose names match. Subfolders are not searched."""
        return (path for path in self.iterdir() if fnmatchcase(path.name, pattern))

    def mkdir(self, parents: bool = False, exist_ok: bool = False) -> None:
        """Do nothing, since an object needs no folder."""

    def open(self, mode: str = "rb") -> Any:
        """Open the object for reading. To write one, use `files.atomically`."""
        if mode != "rb":
            raise ValueError(f"{self} can be opened only with mode 'rb', not '{mode}'.")
        with self._store() as store:
            return store.open_input_file(self.key)

    def read_bytes(self) -> bytes:
        """Return the whole object, even if another process replaces it meanwhile."""
        # Arrow asks for the size and then for that many bytes, which cuts short an object that has just grown.
        while True:
            with self.open() as file, self.naming_errors():
                content = bytes(file.read())
            if len(content) == self.stat().st_size:
                return content

    def unlink(self, missing_ok: bool = True) -> None:
        with suppress(FileNotFoundError), self._store() as store:
            store.delete_file(self.key)

    def replace(self, target: "ObjectPath") -> None:
        """Give this object another name. The store copies it, so none of its bytes pass through this machine."""
        with self._store() as store:
            store.move(self.key, target.key)

    def upload(self, source: Path) -> None:
        """Copy a local file to this object, which appears once it is whole. An outage is retried for some minutes."""
        for pause in _RETRY_PAUSES_S:
            try:
                return self._upload_once(source)
            except InputError as error:
                if self.scheme not in _schemes_that_answered or not _TEMPORARY_FAULT.search(str(error)):
                    raise
            time.sleep(pause)
        return self._upload_once(source)

    def _upload_once(self, source: Path) -> None:
        from pyarrow.fs import copy_files

        # A stream that is dropped stores the part that was sent. This is a single call, which no signal cuts short.
        with self._store() as store:
            copy_files(source.absolute(), self.key, destination_filesystem=store, use_threads=False)

    def _info(self) -> Any:
        with self._store() as store:
            return store.get_file_info(self.key)

    @contextmanager
    def _store(self) -> Iterator[Any]:
        """Yield Arrow's file system for one request."""
        with self.naming_errors():
            yield connect(self.scheme)
        _schemes_that_answered.add(self.scheme)

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Turn Arrow's errors into ones that name this URL. Some of those from GCS are not an `OSError`."""
        from pyarrow import ArrowException

        try:
            yield
        except FileNotFoundError:
            raise
        except (ArrowException, OSError) as error:
            advice = "Check the bucket's name, the credentials, and the region or endpoint."
            raise InputError(f"{self}: {str(error).rstrip('.')}. {advice}") from None


Place: TypeAlias = Path | ObjectPath


def locate(given: str | os.PathLike[str] | ObjectPath) -> Place:
    """Return the `Path` or `ObjectPath` that a user's path or URL names."""
    if isinstance(given, ObjectPath):
        return given
    text = os.fspath(given)
    if _UNSUPPORTED_URL.match(text):
        raise InputError(f"{text}: only paths, s3:// and gs:// are known.")
    url = _STORE_URL.fullmatch(text)
    if not url:
        return Path(text)
    parts = [part for part in re.split(r"[/\\]", url["key"]) if part]
    if not parts or "." in parts or ".." in parts:
        raise InputError(f"{text}: write it as {url['scheme']}://BUCKET/FOLDER.")
    return ObjectPath("s3" if url["scheme"].lower() == "s3" else "gs", "/".join(parts))
