"""A store on S3, or on a compatible server named by AWS_ENDPOINT_URL."""

import os
import random
import re
import socket
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pyarrow as pa
from pyarrow import fs
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random_exponential

from enumerator.errors import HexhaustError, InputError
from enumerator.store.store import Result, Store, write_failure

# How long a store that has answered before may fail before the run gives up.
PATIENCE_SECONDS = 300.0
# How long a lock lasts after its driver's last sign of life.
LEASE_SECONDS = 30.0
LOCKS = "hexhaust-locks"

_REFUSAL = re.compile("ACCESS_DENIED|NO_SUCH_BUCKET|INVALID_ACCESS_KEY|SIGNATURE_DOES_NOT|status 30[17]")


class S3Store(Store):
    """The endpoint and the region travel to the workers. Keys do not: each machine uses its own."""

    readers = 16

    def __init__(self, root: str, endpoint: str | None, region: str | None, patience: float) -> None:
        self.root = root
        self.address = f"s3://{root}"
        self.endpoint = endpoint
        self.region = region
        self.patience = patience

    @classmethod
    def at(cls, address: str) -> "S3Store":
        """Raises InputError for a wrong address, and HexhaustError at once if the store is silent."""
        root = address[len("s3://") :].rstrip("/")
        if not re.fullmatch(r"[\w.-]+(/[^/?]+)*", root):
            raise InputError(f"An S3 address looks like s3://BUCKET/PREFIX, not {address!r}.")
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
        bucket = root.partition("/")[0]
        store = cls(root, endpoint, region, patience=0)
        if not endpoint and not region:
            store.region = store._with_retries(lambda: str(fs.resolve_s3_region(bucket)))
        if store._with_retries(lambda: store._client.get_file_info(bucket)).type == fs.FileType.NotFound:
            raise InputError(f"There is no bucket named {bucket}. Create it first.")
        store.patience = PATIENCE_SECONDS
        return store

    @property
    def _client(self) -> fs.S3FileSystem:
        return _client(self.endpoint, self.region)

    def _key(self, name: str) -> str:
        return f"{self.root}/{name}" if name else self.root

    def _with_retries(self, request: Callable[[], Result]) -> Result:
        retry = Retrying(
            retry=retry_if_exception(_is_transient),
            stop=stop_after_delay(self.patience),
            wait=wait_random_exponential(0.2, max=10),
            reraise=True,
        )
        try:
            return retry(request)
        except FileNotFoundError:
            raise
        except OSError as error:
            server = f" at {self.endpoint}" if self.endpoint else ""
            raise HexhaustError(f"Cannot use {self.address}{server}: {error}") from None

    def inside(self, folder: str) -> "S3Store":
        return S3Store(self._key(folder), self.endpoint, self.region, self.patience)

    def arrow_root(self) -> tuple[fs.FileSystem, str]:
        return self._client, self.root

    def reading(self, name: str, use: Callable[[pa.NativeFile], Result]) -> Result:
        return self._with_retries(lambda: use(self._client.open_input_file(self._key(name))))

    @contextmanager
    def drafting(self, name: str) -> Iterator[Path]:
        # Arrow completes an upload even when an exception cuts it short, so only whole files are sent.
        try:
            with tempfile.NamedTemporaryFile(prefix="hexhaust-") as draft:
                yield Path(draft.name)
                with pa.memory_map(draft.name) as content:
                    self.put(name, content.read_buffer())
        except OSError as error:
            raise write_failure(f"a draft of {name} in {tempfile.gettempdir()}", error) from error

    def put(self, name: str, content: bytes) -> None:
        def upload() -> None:
            with self._client.open_output_stream(self._key(name), compression=None) as stream:
                stream.write(content)

        self._with_retries(upload)

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self._with_retries(lambda: self._client.delete_file(self._key(name)))

    def _entries(self, folder: str, kind: fs.FileType) -> list[fs.FileInfo]:
        selector = fs.FileSelector(self._key(folder), allow_not_found=True)
        entries = self._with_retries(lambda: self._client.get_file_info(selector))
        return [entry for entry in entries if entry.type == kind]

    def files(self, folder: str = "") -> dict[str, int]:
        return {entry.base_name: entry.size for entry in self._entries(folder, fs.FileType.File)}

    def folders(self, folder: str = "") -> list[str]:
        return sorted(entry.base_name for entry in self._entries(folder, fs.FileType.Directory))

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """Each driver writes a lease and then lists them all, so of two drivers one sees the other."""
        lease = f"{LOCKS}/{socket.gethostname()}+{os.getpid()}+{uuid.uuid4().hex}"
        released = threading.Event()

        def renew() -> None:
            while not released.wait(LEASE_SECONDS / 6):
                with suppress(HexhaustError):
                    self.put(lease, b"")

        try:
            if not self._try_lease(lease):
                on_wait()
                while not self._try_lease(lease):
                    time.sleep(random.uniform(0.5, 2))
            threading.Thread(target=renew, daemon=True).start()
            yield
        finally:
            released.set()
            # A lease left behind runs out, so a failing store is not waited for.
            with suppress(OSError):
                self._client.delete_file(self._key(lease))

    def _try_lease(self, lease: str) -> bool:
        self.put(lease, b"")
        leases = {f"{LOCKS}/{e.base_name}": e.mtime_ns / 1e9 for e in self._entries(LOCKS, fs.FileType.File)}
        # The server's clock, since the drivers' clocks may differ.
        now = leases.pop(lease, time.time())
        for other, renewed in leases.items():
            if now - renewed < LEASE_SECONDS and not _is_known_dead(other):
                self.delete(lease)
                return False
            self.delete(other)
        return True


def _is_transient(error: BaseException) -> bool:
    is_missing = isinstance(error, FileNotFoundError)
    return isinstance(error, OSError) and not is_missing and not _REFUSAL.search(str(error))


def _is_known_dead(lease: str) -> bool:
    holder = re.fullmatch(rf"{LOCKS}/{re.escape(socket.gethostname())}\+(\d+)\+\w+", lease)
    if holder:
        try:
            os.kill(int(holder[1]), 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False


@cache
def _client(endpoint: str | None, region: str | None) -> fs.S3FileSystem:
    if endpoint and "AWS_ACCESS_KEY_ID" in os.environ:
        # Or the AWS library would ask the cloud's metadata address for a region.
        os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    return fs.S3FileSystem(
        endpoint_override=endpoint,
        region=region or "us-east-1",
        background_writes=False,
        allow_delayed_open=True,
        connect_timeout=5,
        request_timeout=60,
    )
