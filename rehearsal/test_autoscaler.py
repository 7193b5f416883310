"""Ray's real autoscaler, whose workers are processes on this machine."""

import pytest

from rehearsal.commands import ROOT, shell, shell_json
from tests.runner.ray.sealed import poll

CONFIG = {
    "cluster_name": "rehearsal",
    "max_workers": 2,
    "upscaling_speed": 4.0,
    "idle_timeout_minutes": 0.5,
    "provider": {
        "type": "external",
        "module": "rehearsal.provider.Provider",
        "use_node_id_as_ip": True,
        "disable_node_updaters": True,
        "disable_launch_config_check": True,
        "launch_multiple": True,
    },
    "head_node_type": "ray.head.default",
    "available_node_types": {
        "ray.head.default": {"resources": {"CPU": 0}, "node_config": {}, "max_workers": 0},
        # Shards ask for memory, so the autoscaler adds for them only a node type that states some.
        "worker": {"resources": {"CPU": 1, "memory": 2 << 30}, "node_config": {}, "max_workers": 2},
    },
    "auth": {},
    "file_mounts": {},
    "cluster_synced_files": [],
    "setup_commands": [],
    "head_setup_commands": [],
    "worker_setup_commands": [],
    "head_start_ray_commands": [],
    "worker_start_ray_commands": [],
}


@pytest.fixture
def cluster(monkeypatch):
    from ray.cluster_utils import AutoscalingCluster

    # Ray's wheel lacks the example file from which this class would make its configuration.
    monkeypatch.setattr(AutoscalingCluster, "_generate_config", lambda *_, **__: CONFIG)
    # Version 2 is the one that `ray up` starts.
    nodes = AutoscalingCluster({"CPU": 0}, {}, autoscaler_v2=True)
    nodes.start(override_env={"PYTHONPATH": str(ROOT)})
    yield
    nodes.shutdown()


def workers():
    """Each worker's state, which is ALIVE or DEAD."""
    from ray.util.state import list_nodes

    return [node.state for node in list_nodes("http://127.0.0.1:8265") if not node.is_head_node]


def test_a_job_grows_the_cluster_from_no_workers_and_it_shrinks_after(cluster, tmp_path):
    assert workers() == []
    (tmp_path / "small.toml").write_text('orders = [4]\nshape = "parallelogram 4 7"')
    count = f"hexhaust polyhex count {tmp_path}/small.toml"
    answer = shell_json(f"{count} --shards 50 --address auto --out {tmp_path}/db")
    assert answer["tilings"] == shell_json(count)["tilings"] > 0
    poll(lambda: workers() == ["DEAD", "DEAD"], seconds=300, pause=5)
    assert "worker" not in shell("ray status").partition("Active:")[2].partition("Pending:")[0]
