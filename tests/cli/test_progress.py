import os
import pty
import subprocess
import sys
from contextlib import suppress

SCRIPT = """
import time
from enumerator.cli.progress import show_progress
from enumerator.runner.progress import Progress, tell
show_progress()
progress = Progress(done=0, total=3, at_a_time=0)
for shard in range(3):
    time.sleep(0.6)
    progress.advance()
    tell(f"[bold]{shard}[/bold]")
progress.close()
print("answer")
"""


def test_a_pipe_gets_plain_lines():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert done.stdout == "answer\n"
    assert "\nShards: 3 of 3 done in " in done.stderr
    assert done.stderr.endswith("[bold]2[/bold]\n")
    assert "\x1b" not in done.stderr


def test_a_terminal_gets_a_bar_with_the_messages_above_it():
    screen, terminal = pty.openpty()
    settings = {**os.environ, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", "COLUMNS": "100"}
    command, shown = [sys.executable, "-c", SCRIPT], b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=settings) as process:
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        assert process.stdout.read() == b"answer\n"
    os.close(screen)
    assert all(text in shown.decode() for text in ("━", "Shards: 1 of 3 done", "[bold]1[/bold]"))
