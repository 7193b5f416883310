from unittest.mock import patch

from enumerator.runner.progress import Progress


def test_time_left_ignores_reused_shards_and_the_warm_up(capsys):
    with patch("time.monotonic", side_effect=[0, 5, 6, 7, 8]):
        progress = Progress(done=92, total=100, at_a_time=2)
        for _ in range(4):
            progress.advance()
    assert capsys.readouterr().err == "Shards: 96 of 100 done in 8.0 s, about 4.0 s left\n"
