import pytest

import symbound
from symbound.support.decoding import decode, read_text
from symbound.support.errors import InputError


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_unicode_encodings(encoding, ending):
    assert decode(f"Let δ ≤ 1{ending}and x > 0{ending}".encode(encoding)) == "Let δ ≤ 1\nand x > 0\n"


FILES = ["\\section{%s} Let $x > 0$.\n\\[ x \\le 2x \\]\n", "%s,b\n0.3,1\n", '{"claim": "x >= 0", "id": "%s"}\n']


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *[("cp1252", words) for words in ("Hölder’s", "Größe", "café", "Erdös–Rényi", "x² ± µ", "€")],
        *[("cp932", words) for words in ("任意の実数について成り立つ。", "ε ≦ δ とする", "定理①を示す")],
    ],
)
def test_short_files_in_legacy_encodings(tmp_path, file, encoding, words):
    (tmp_path / "file").write_bytes((file % words).encode(encoding))
    assert read_text(tmp_path / "file") == file % words


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_letter_at_the_end_of_a_long_file_counts(encoding):
    text = "plain words\n" * 30_000 + "Hölder\n"
    assert decode(text.encode(encoding)) == text


def test_shift_jis_notes_keep_their_steps(tmp_path):
    # The second byte of 表 is a backslash, which would escape the dollar.
    (tmp_path / "notes.tex").write_bytes("次の式で表$$x + x = 3x$$と書くことができる。\n".encode("shift_jis"))
    [report] = symbound.check(tmp_path / "notes.tex", jobs=1)
    assert [str(step.verdict) for step in report.steps] == ["refuted"]


def test_what_is_no_text_is_named(tmp_path):
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    for name in ("picture.png", "missing.tex", "."):
        with pytest.raises(InputError, match=tmp_path.name):
            read_text(tmp_path / name)
