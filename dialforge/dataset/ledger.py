"""A dataset's dot-folder: who is writing which shards, and a receipt for each finished one."""

import os
import socket
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from dialforge.dataset.manifest import Credit, Manifest, Shard, load_manifest
from dialforge.errors import InputError
from dialforge.files import PARTIAL_SUFFIX, write_atomically

LEDGER = ".dialforge"


class Receipt(BaseModel):
    shard: Shard
    plates: list[str]
    credits: list[Credit]
    dropped: int = 0


class _Claim(BaseModel):
    host: str
    pid: int
    shards: list[str]


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._receipts, self._claims = folder / LEDGER / "receipts", folder / LEDGER / "claims"

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Held briefly, to change what all runs share."""
        for folder in (self._receipts, self._claims):
            folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / LEDGER / "lock"):
            yield

    @contextmanager
    def claim(self, shards: Sequence[str]) -> Iterator[None]:
        """Reserve shards. A claim lives as long as its lock, which the system drops when a run is killed."""
        path = self._claims / f"{uuid.uuid4().hex}.json"
        with ExitStack() as stack:
            with self.exclusive():
                self._refuse_overlap(set(shards))
                stack.callback(self._forget, path)
                stack.enter_context(FileLock(path.with_suffix(".lock")))
                claim = _Claim(host=socket.gethostname(), pid=os.getpid(), shards=list(shards))
                write_atomically(path, claim.model_dump_json())
            stack.callback(self._sweep, set(shards))
            self._sweep(set(shards))
            yield

    def record(self, receipt: Receipt) -> None:
        write_atomically(self._receipt_path(receipt.shard.path), receipt.model_dump_json())

    def receipt(self, shard: str) -> Receipt | None:
        try:
            return Receipt.model_validate_json(self._receipt_path(shard).read_bytes())
        except (OSError, ValidationError):
            return None

    def current_manifest(self) -> Manifest:
        """A run that is live, or was killed, has finished shards that only its receipts know of."""
        manifest = load_manifest(self.folder)
        if manifest.complete:
            return manifest
        receipts = filter(None, (self.receipt(path.name) for path in (self.folder / "data").glob("*.parquet")))
        shards = {shard.path: shard for shard in (*manifest.shards, *(receipt.shard for receipt in receipts))}
        rows = sum(shard.rows for shard in shards.values())
        return manifest.model_copy(update={"shards": [shards[path] for path in sorted(shards)], "rows": rows})

    def _receipt_path(self, shard: str) -> Path:
        return self._receipts / f"{Path(shard).stem}.json"

    def _refuse_overlap(self, wanted: set[str]) -> None:
        for path in self._claims.glob("*.json"):
            try:
                FileLock(path.with_suffix(".lock")).acquire(blocking=False).lock.release()
            except Timeout:
                with suppress(FileNotFoundError):
                    other = _Claim.model_validate_json(path.read_bytes())
                    if wanted.intersection(other.shards):
                        raise InputError(
                            f"Another run (process {other.pid} on {other.host}) is writing the same shards of "
                            f"{self.folder}. Wait for it, stop it, or choose another --out."
                        ) from None
            else:
                self._forget(path)

    @staticmethod
    def _forget(claim: Path) -> None:
        claim.unlink(missing_ok=True)
        claim.with_suffix(".lock").unlink(missing_ok=True)

    def _sweep(self, shards: set[str]) -> None:
        """Remove the half-written files that a stopped run left for these shards."""
        for partial in (self.folder / "data").glob(f".*{PARTIAL_SUFFIX}"):
            if f"data/{partial.name[1:].rsplit('.', 2)[0]}" in shards:
                partial.unlink(missing_ok=True)
