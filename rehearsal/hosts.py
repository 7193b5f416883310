"""Machines made of Linux namespaces, on a bridge that leads nowhere else."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from rehearsal.commands import shell, wait_for_port
from tests.runner.ray.sealed import poll

LAPTOP = "10.77.0.1"
# Ray finds a machine's own address from its route to this one. It sends nothing there, and here it is the
# laptop's.
LANDMARK = "8.8.8.8"
# The user has root's id, so that `sudo` need do nothing. The system's packages are already here.
STAND_INS = {
    "sudo": 'exec "$@"',
    "apt-get": "true",
    "cloud-init": "true",
    "python3": f'exec {Path(sys.executable).resolve()} "$@"',
}
BOOT = """
hostname {name}
for path in tmp run var/log usr/local/bin etc/passwd etc/hosts etc/nsswitch.conf; do
    mount --bind {disk}/$path /$path
done
mount --bind {disk}/home {home}
until ip link set eth0 up 2>/dev/null; do sleep 0.2; done
ip address add {address}/24 dev eth0
ip link set lo up
ip route add {landmark} dev eth0
{sshd} -D -f {disk}/etc/sshd_config -E {disk}/sshd.log
exit
"""


def make_network():
    shell(f"ip link add lan type bridge; ip address add {LAPTOP}/24 dev lan; ip link set lan up")
    shell(f"ip address add {LANDMARK}/32 dev lan")


class Host:
    """Has its own network, processes, home, /tmp and /usr/local/bin, and an sshd for the user ubuntu."""

    def __init__(self, name, number, folder, key, settings):
        self.name, self.address, self.disk = name, f"10.77.0.{number}", folder / name
        # As on real machines, every home has the same path.
        self.home = folder / "home"
        self.home.mkdir(exist_ok=True)
        self._boots = 0
        files = {
            "etc/passwd": f"ubuntu:*:0:0::{self.home}:/bin/bash\nsshd:*:99:99::/run/sshd:/bin/false\n",
            "etc/hosts": f"127.0.0.1 localhost\n{self.address} {name}\n",
            "etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
            "etc/sshd_config": f"HostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nPidFile none\n",
            "home/.bashrc": "".join(f"export {k}={shlex.quote(v)}\n" for k, v in settings.items()),
            **{f"usr/local/bin/{program}": f"#!/bin/sh\n{body}\n" for program, body in STAND_INS.items()},
        }
        for path, text in files.items():
            (self.disk / path).parent.mkdir(parents=True, exist_ok=True)
            (self.disk / path).write_text(text)
            (self.disk / path).chmod(0o755)
        for path in ("tmp", "run/sshd", "var/log"):
            (self.disk / path).mkdir(parents=True)

    def boot(self):
        self._boots += 1
        self._cable = f"{self.name}-{self._boots}"
        names = {"name": self.name, "disk": self.disk, "home": self.home, "address": self.address}
        script = BOOT.format(**names, landmark=LANDMARK, sshd=shutil.which("sshd"))
        apart = ["--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self._process = subprocess.Popen(["unshare", *apart, "bash", "-ec", script], stdin=subprocess.DEVNULL)
        network = Path(f"/proc/{self._process.pid}/ns/net")
        poll(lambda: network.readlink() != Path("/proc/self/ns/net").readlink())
        shell(f"ip link add {self._cable} type veth peer name eth0 netns {self._process.pid}")
        self.plug_in()
        wait_for_port(self.address, 22)

    def tries_to_get_out(self):
        """How often since its boot it has found no route to an IPv4 address."""
        names, values = Path(f"/proc/{self._process.pid}/net/snmp").read_text().splitlines()[:2]
        return int(values.split()[names.split().index("OutNoRoutes")])

    def plug_in(self):
        shell(f"ip link set {self._cable} master lan; ip link set {self._cable} up")

    def unplug(self):
        shell(f"ip link set {self._cable} nomaster")

    def kill(self):
        """Ends all its processes at once, as when a spot machine is taken back."""
        self._process.kill()
        self._process.wait()
