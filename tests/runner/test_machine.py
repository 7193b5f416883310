import resource
from unittest.mock import patch

import pytest

from enumerator.errors import InputError
from enumerator.runner import machine


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        ("0::/a/b", {"a/memory.max": "1000000000", "a/b/memory.max": "max", "cpu.max": "50000 100000"}),
        (
            "4:memory:/a\n3:cpu,cpuacct:/",
            {
                "memory/a/memory.limit_in_bytes": "1000000000",
                "cpu,cpuacct/cpu.cfs_quota_us": "50000",
                "cpu,cpuacct/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_a_containers_limits_count(tmp_path, monkeypatch, own, limits):
    for name, text in {"own": own, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    assert machine.local_workers(0, None) == 1
    assert machine.local_workers(250_000_000, 8) == 3
    with pytest.raises(InputError, match=r"2\.0 GB.*900\.0 MB"):
        machine.local_workers(2 * 10**9, 8)


def test_a_ulimit_counts():
    with (
        patch.object(resource, "getrlimit", return_value=(10**8, 10**8)),
        pytest.raises(InputError, match="ulimit"),
    ):
        machine.local_workers(2 * 10**8, 1)
