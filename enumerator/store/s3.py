"""A store on S3, or on a compatible server named by AWS_ENDPOINT_URL.

Arrow reads, since Parquet needs random access. Boto3 writes, since Arrow cannot abort an upload: when a
part fails, it completes the object without that part.
"""

import logging
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from functools import cache
from pathlib import Path
from typing import Any

import boto3
import pyarrow as pa
from boto3.exceptions import Boto3Error
from botocore import UNSIGNED
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from pyarrow import fs
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_random_exponential

from enumerator.errors import HexhaustError, InputError
from enumerator.store.lease import Lease, live_leases
from enumerator.store.records import LOCKS
from enumerator.store.store import Result, Store, write_failure

log = logging.getLogger(__name__)

# How long a store that has answered before may fail before the run gives up.
PATIENCE_SECONDS = 300.0
# The same for a refusal. It is most often final, but a role's keys on EC2 can fail briefly under load.
REFUSAL_SECONDS = 60.0

_REFUSAL = re.compile(r"(?i)access_?denied|forbidden|no_?such_?bucket|invalid_?access|signature_?does")
_FAILURES = (OSError, Boto3Error, BotoCoreError, ClientError)
_CONNECT_SECONDS, _REQUEST_SECONDS = 5, 60


@dataclass(frozen=True)
class S3Store(Store):
    """The endpoint and the region travel to the workers. Keys do not: each machine uses its own."""

    bucket: str
    # Empty, or ends with a slash.
    prefix: str
    endpoint: str | None
    region: str
    patience: float = 0

    readers = 16

    @classmethod
    def at(cls, address: str) -> "S3Store":
        """Raises InputError for a wrong address, and HexhaustError at once if the store is silent."""
        parts = re.fullmatch(r"([\w.-]+)/((?:[^/?]+/)*)", address[len("s3://") :].rstrip("/") + "/")
        if not parts:
            raise InputError(f"An S3 address looks like s3://BUCKET/PREFIX, not {address!r}.")
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        if endpoint and "://" not in endpoint:
            endpoint = f"https://{endpoint}"
        guess = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION") or "us-east-1"
        store = cls(parts[1], parts[2], endpoint or None, guess)
        return replace(store, region=store._with_retries(store._find_region), patience=PATIENCE_SECONDS)

    def _find_region(self) -> str:
        try:
            # A new client, since one that has been redirected before would not show it.
            answer = _new_boto_client(self.endpoint, self.region).head_bucket(Bucket=self.bucket)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                raise InputError(f"There is no bucket named {self.bucket}. Create it first.") from None
            raise
        except ValueError as error:
            raise InputError(f"Cannot use {self.address}: {error}") from None
        # Boto3 follows a redirection as a retry. Other servers than AWS are believed only if they made one.
        is_corrected = not self.endpoint or answer["ResponseMetadata"]["RetryAttempts"]
        return str(answer.get("BucketRegion", self.region)) if is_corrected else self.region

    @property
    def address(self) -> str:
        return f"s3://{self._path('')}"

    def _path(self, name: str) -> str:
        return f"{self.bucket}/{self.prefix}{name}".rstrip("/")

    @property
    def _arrow(self) -> fs.S3FileSystem:
        return _arrow_client(self.endpoint, self.region)

    @property
    def _boto(self) -> Any:
        return _boto_client(self.endpoint, self.region)

    def _with_retries(self, request: Callable[[], Result]) -> Result:
        retrying = Retrying(
            retry=retry_if_exception(_is_failure),
            stop=self._is_out_of_patience,
            wait=wait_random_exponential(0.2, max=10),
            before_sleep=self._report_retry,
            reraise=True,
        )
        try:
            return retrying(request)
        except FileNotFoundError:
            raise
        except _FAILURES as error:
            server = f" at {self.endpoint}" if self.endpoint else ""
            raise HexhaustError(f"Cannot use {self.address}{server}: {error}") from None

    def _is_out_of_patience(self, state: RetryCallState) -> bool:
        limit = min(self.patience, REFUSAL_SECONDS) if _REFUSAL.search(_cause(state)) else self.patience
        return (state.seconds_since_start or 0) >= limit

    def _report_retry(self, state: RetryCallState) -> None:
        if state.attempt_number == 1:
            log.info("A request to %s failed, and will be tried again: %s", self.address, _cause(state))

    def without_retries(self) -> "S3Store":
        return replace(self, patience=0)

    def inside(self, folder: str) -> "S3Store":
        return replace(self, prefix=f"{self.prefix}{folder}/") if folder else self

    def arrow_root(self) -> tuple[fs.FileSystem, str]:
        return self._arrow, self._path("")

    def reading(self, name: str, use: Callable[[pa.NativeFile], Result]) -> Result:
        return self._with_retries(lambda: use(self._arrow.open_input_file(self._path(name))))

    @contextmanager
    def drafting(self, name: str) -> Iterator[Path]:
        try:
            with tempfile.NamedTemporaryFile(prefix="hexhaust-") as draft:
                yield Path(draft.name)
                self._with_retries(
                    lambda: self._boto.upload_file(draft.name, self.bucket, self.prefix + name)
                )
        except OSError as error:
            raise write_failure(f"a draft of {name} in {tempfile.gettempdir()}", error) from error

    def put(self, name: str, content: bytes) -> None:
        self._with_retries(lambda: self._boto.put_object(**self._object(name), Body=content))

    def delete(self, name: str) -> None:
        self._with_retries(lambda: self._boto.delete_object(**self._object(name)))

    def _object(self, name: str) -> dict[str, str]:
        return {"Bucket": self.bucket, "Key": self.prefix + name}

    def prune(self, folder: str) -> None:
        # Some clients and servers keep an object for a folder.
        inner = self.inside(folder)
        if inner.prefix and not inner.files() and not inner.folders():
            inner.delete("")

    def _entries(self, folder: str, kind: fs.FileType) -> list[fs.FileInfo]:
        selector = fs.FileSelector(self._path(folder), allow_not_found=True)
        entries = self._with_retries(lambda: self._arrow.get_file_info(selector))
        return [entry for entry in entries if entry.type == kind]

    def files(self, folder: str = "") -> dict[str, int]:
        return {entry.base_name: entry.size for entry in self._entries(folder, fs.FileType.File)}

    def folders(self, folder: str = "") -> list[str]:
        return sorted(entry.base_name for entry in self._entries(folder, fs.FileType.Directory))

    def ages(self, folder: str) -> dict[str, float]:
        """Seconds since each file was written, by the server's clock, since drivers' clocks may differ."""
        prefix = f"{self.prefix}{folder}/"
        listing = self._with_retries(lambda: self._boto.list_objects_v2(Bucket=self.bucket, Prefix=prefix))
        now = parsedate_to_datetime(listing["ResponseMetadata"]["HTTPHeaders"]["date"])
        return {
            entry["Key"].removeprefix(prefix): (now - entry["LastModified"]).total_seconds()
            for entry in listing.get("Contents", ())
            if entry["Key"] != prefix
        }

    def locked(self, on_wait: Callable[[], None]) -> AbstractContextManager[Callable[[], None]]:
        return Lease(self).held(on_wait)

    def is_locked(self) -> bool:
        return bool(live_leases(self.ages(LOCKS)))


def _is_failure(error: BaseException) -> bool:
    return isinstance(error, _FAILURES) and not isinstance(error, FileNotFoundError)


def _cause(state: RetryCallState) -> str:
    return str(state.outcome and state.outcome.exception())


@cache
def _arrow_client(endpoint: str | None, region: str) -> fs.S3FileSystem:
    if endpoint and "AWS_ACCESS_KEY_ID" in os.environ:
        # Or the AWS library would ask the cloud's metadata address for a region.
        os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    timeouts = {"connect_timeout": _CONNECT_SECONDS, "request_timeout": _REQUEST_SECONDS}
    return fs.S3FileSystem(endpoint_override=endpoint, region=region, **timeouts)


def _new_boto_client(endpoint: str | None, region: str) -> Any:
    """Set up to reach the same server as Arrow does, in the same way."""
    session = boto3.Session()
    config = Config(
        connect_timeout=_CONNECT_SECONDS,
        read_timeout=_REQUEST_SECONDS,
        retries={"mode": "standard"},
        proxies={},
        ignore_configured_endpoint_urls=True,
        s3={"addressing_style": "path" if endpoint else "auto"},
        # A public bucket can be read without keys.
        signature_version=None if session.get_credentials() else UNSIGNED,
        # Some servers refuse the checksum trailer, and every file has a checksum of ours.
        request_checksum_calculation=os.environ.get(
            "AWS_REQUEST_CHECKSUM_CALCULATION", "when_required"
        ).lower(),
    )
    return session.client("s3", region_name=region, endpoint_url=endpoint, config=config)


_boto_client = cache(_new_boto_client)
