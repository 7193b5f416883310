"""Runs and queries against a real S3 server on loopback."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from enumerator.errors import HexhaustError, InputError
from enumerator.runner.driver import run_job
from enumerator.store import s3
from enumerator.store.address import open_store
from enumerator.store.read import Unfinished, find_runs, open_run
from enumerator.store.records import COMMITS
from enumerator.store.status import survey
from tests.command import hexhaust, hexhaust_json
from tests.runner.jobs import Faulty, Squares, wait_for


def test_more_shards_than_a_listing_holds(bucket, tmp_path, capsys):
    job = Squares(limit=3000, shards=1020, storing=3, folder="squares/many")
    with pytest.raises(HexhaustError, match="met a fault"):
        run_job(Faulty(job, "raise", tmp_path / "sign", at=1010), bucket, in_process=True)
    assert len(open_store(bucket).files(f"{job.folder}/{COMMITS}")) == 1010
    run_job(job, bucket, in_process=True)
    assert "Reusing 1,010 of 1,020 shards" in capsys.readouterr().err
    assert [run.summary for run in find_runs(bucket)] == [{"sum": 2999 * 3000 * 5999 // 6}]


def test_a_store_that_fails_for_a_while(puzzle, bucket, s3_server, tmp_path):
    outage, sign = s3_server, tmp_path / "sign"
    puzzle.begin_in(bucket)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(run_job, Faulty(puzzle.job, "hang", sign), bucket, in_process=True)
        wait_for(lambda: sign.exists() or running.done())
        outage.touch()
        sign.unlink()
        # More refusals than the AWS library's own three tries.
        wait_for(lambda: outage.read_text().count("refused") > 4 or running.done())
        outage.unlink()
        running.result()
    assert puzzle.matches(bucket)


def test_a_store_that_stays_down_stops_the_run(toy, bucket, s3_server, tmp_path, monkeypatch):
    outage, sign = s3_server, tmp_path / "sign"
    monkeypatch.setattr(s3, "PATIENCE_SECONDS", 0)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(run_job, Faulty(toy.job, "hang", sign), bucket, in_process=True)
        wait_for(sign.exists)
        outage.touch()
        sign.unlink()
        failure = running.exception()
        outage.unlink()
    assert isinstance(failure, HexhaustError) and bucket in str(failure)
    with pytest.raises(Unfinished):
        open_run(bucket)
    # The lock could not be removed either, and must run out.
    monkeypatch.setattr(s3, "LEASE_SECONDS", 2)
    run_job(toy.job, bucket, in_process=True)
    assert toy.matches(bucket)


def test_commands_read_from_s3(clean_run, bucket):
    clean, store = clean_run("ninehex"), open_store(bucket)
    for path in clean.database.rglob("*.*"):
        store.put(path.relative_to(clean.database).as_posix(), path.read_bytes())
    assert hexhaust_json("ninehex", "solve", "123456789", "--db", bucket)["moves"] == 0
    assert hexhaust_json("sql", "SELECT max(removed) AS n FROM starts", "--db", bucket) == [{"n": 9}]
    store.put("starts.parquet", store.get("starts.parquet")[::-1])
    assert f"{bucket}/starts.parquet does not match" in hexhaust("verify", bucket, code=1).stderr
    run_job(clean.job, bucket, in_process=True)
    assert survey(bucket, checksums=True)[0].state == "finished"


def test_a_second_driver_waits_while_the_first_renews_its_lock(bucket, monkeypatch):
    monkeypatch.setattr(s3, "LEASE_SECONDS", 4)
    store, waiting, entered = open_store(bucket), threading.Event(), threading.Event()

    def second():
        with store.locked(waiting.set):
            entered.set()

    with ThreadPoolExecutor() as threads, store.locked(pytest.fail):
        threads.submit(second)
        assert waiting.wait(60)
        assert not entered.wait(6)
    assert entered.is_set()
    assert store.files(s3.LOCKS) == {}


def test_a_dead_drivers_lock_is_taken_at_once(bucket):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        pass
    store = open_store(bucket)
    store.put(f"{s3.LOCKS}/{socket.gethostname()}+{dead.pid}+0", b"")
    with store.locked(lambda: pytest.fail("waited")):
        assert len(store.files(s3.LOCKS)) == 1


def test_a_missing_bucket_is_bad_input(s3_server):
    with pytest.raises(InputError, match="no bucket named absent"):
        run_job(Squares(), "s3://absent/db")


def test_a_silent_endpoint_is_reported_without_waiting(s3_server, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", endpoint := f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(HexhaustError, match=endpoint):
            open_run("s3://bucket/db")
