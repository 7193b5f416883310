import pytest

from enumerator.errors import InputError
from enumerator.textfile import MAX_NESTING, parse_toml, read_text

TEXT = 'name = "Café ’23"\nsize = 3\n'  # noqa: RUF001


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "file").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize(("raw", "text"), [(b"", ""), (b"\xef\xbb\xbf", ""), (b"# \x81\xe9\n", "# \x81é\n")])
def test_odd_files_open_in_silence(tmp_path, caplog, raw, text):
    (tmp_path / "file").write_bytes(raw)
    assert read_text(tmp_path / "file") == text
    assert not caplog.records


def test_a_pasted_no_break_space_is_a_space():
    assert parse_toml("a\N{NO-BREAK SPACE}= 1", "file") == {"a": 1}


@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 900, 20_000])
@pytest.mark.parametrize("form", ["{key} = 1", "[{key}]", "a = {{ {key} = 1 }}", "a = {opening}1{closing}"])
def test_deep_nesting_is_refused(form, depth):
    text = form.format(key=".".join(["a", '"b"'] * depth), opening="[" * depth, closing="]" * depth)
    with pytest.raises(InputError, match=f"limit of {MAX_NESTING} levels"):
        parse_toml(text, "file")


def test_a_picture_with_dots_is_no_deep_key():
    assert parse_toml(f'picture = """\n{"o . " * 99}o\n"""', "file")["picture"].count("o") == 100


@pytest.mark.parametrize("number", ["0x" + "f" * 4000, "9" * 101, "9" * 5000])
def test_a_long_number_is_refused(number):
    with pytest.raises(InputError, match="limit of 100 digits"):
        parse_toml(f"orders = [{number}]", "file")
