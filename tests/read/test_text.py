import pytest

from symbound.errors import InputError
from symbound.read.text import decode, read_text


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_unicode_encodings(encoding, ending):
    assert decode(f"Let δ ≤ 1{ending}and x > 0{ending}".encode(encoding)) == "Let δ ≤ 1\nand x > 0\n"


def test_one_legacy_line_spoils_no_other():
    assert decode("δ\n".encode() + "Hölder’s\n".encode("cp1252")) == "δ\nHölder’s\n"


def test_what_is_no_text_is_named(tmp_path):
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    for name in ("picture.png", "missing.tex", "."):
        with pytest.raises(InputError, match=tmp_path.name):
            read_text(tmp_path / name)
