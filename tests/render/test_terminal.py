import pytest

from symbound.refute.counterexample import Counterexample
from symbound.render.terminal import counterexample_lines, safe
from symbound.support.verdict import Verdict


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2Jproved", r"\x1b[2Jproved"),
        ("refuted\rproved", r"refuted\rproved"),
        ("a\nb", r"a\nb"),
        ("\x9b\u202e\udcff", r"\x9b\u202e\udcff"),
        ("ε ≤ \\delta\t[bold]", "ε ≤ \\delta\t[bold]"),
    ],
)
def test_control_characters_are_spelled_out(text, shown):
    assert safe(text) == shown


def test_line_ends_can_be_kept():
    assert safe("a\r\nb\x07\n", lines=True) == "a\nb\\x07\n"


def test_a_counterexample_takes_a_line_for_each_value_only_when_long():
    def lines(**values):
        return counterexample_lines(Counterexample(Verdict.REFUTED, values, "2 > 1"))

    assert lines() == ["2 > 1"]
    assert lines(x="1/2", y="3") == ["at x = 1/2, y = 3", "2 > 1"]
    assert lines(x="1", f="0" * 100) == ["at", "  x = 1", "  f = " + "0" * 100, "2 > 1"]
