import os
import subprocess
import sys

CALLEE = "from enumerator.jit import kernel\n@kernel\ndef inner():\n    return {}\n"
CALLER = (
    "from enumerator.jit import kernel\nfrom callee import inner\n@kernel\ndef outer():\n    return inner()\n"
)


def test_the_cache_is_used_until_a_kernel_in_another_file_changes(tmp_path):
    def answer():
        program = "from caller import outer; print(outer(), len(outer.stats.cache_hits))"
        environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
        return subprocess.check_output(
            [sys.executable, "-Bc", program], cwd=tmp_path, env=environment
        ).split()

    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    assert [answer(), answer()] == [[b"1", b"0"], [b"1", b"1"]]
    (tmp_path / "callee.py").write_text(CALLEE.format(2))
    assert answer() == [b"2", b"0"]
