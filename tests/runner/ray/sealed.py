"""For tests of Ray's job server, autoscaler and launcher, which call out and which run `ray stop`."""

import os
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tenacity import retry, stop_after_attempt

# Runs a command with no network but loopback, and out of sight of other processes. All that it starts ends
# with it.
SEALED = [
    *("unshare", *(["--map-root-user"] if os.getuid() else [])),
    *("--net", "--pid", "--fork", "--kill-child", "--mount-proc"),
    *("bash", "-c", 'ip link set lo up && "$@"; exit $?', "sealed"),
]
# Ray's own limits are too short for a busy test machine.
PATIENCE = {
    "RAY_DASHBOARD_STARTUP_TIMEOUT_S": "600",
    "RAY_DASHBOARD_SUBPROCESS_MODULE_WAIT_READY_TIMEOUT": "600",
    "RAY_gcs_server_port_wait_time_s": "600",
    "RAY_worker_register_timeout_seconds": "600",
}
# But no setting extends the 15 seconds that Ray allows its agents. Each try must begin with `ray stop`.
retry_slow_start = retry(stop=stop_after_attempt(3), reraise=True)


class _UsageReports(BaseHTTPRequestHandler):
    def do_POST(self):
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def quiet_ray(home):
    """Settings under which Ray's API server tries no address outside. Refuses unless this is sealed."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "There is a way out of this network."
    assert os.getppid() == 1, "Other processes are in sight."
    # With this file, Ray does not ask the cloud metadata addresses where it is.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    server = ThreadingHTTPServer(("", 0), _UsageReports)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return {
        "HOME": str(home),
        "AWS_EC2_METADATA_DISABLED": "true",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        # Ray posts a report even when they are off.
        "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{server.server_port}",
        "RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES": str(200 << 20),
        **PATIENCE,
    }


def poll(condition, seconds=900, pause=0.5):
    """Waits for a condition that is costly to ask about, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return value
