import pytest

from tests.command import hexhaust
from tests.polyhex.analysis.test_export import solutions_of_dlx


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.toml").write_text('orders = [1, 2, 3]\nshape = "parallelogram 3 4"')
    return tmp_path / "small.toml"


def test_an_export_is_printed(small):
    assert solutions_of_dlx(hexhaust("polyhex", "export", small, "--format", "DLX").stdout) == 112


def test_a_sheet_is_saved_but_never_over_the_puzzle(small):
    sheet = ["polyhex", "sheet", small, "--cell-width", 18, "--out"]
    hexhaust(*sheet, small.with_suffix(".html"))
    assert "Cells are 18 mm wide" in small.with_suffix(".html").read_text()
    hexhaust(*sheet, small, code=2)
    assert small.read_text().startswith("orders")
