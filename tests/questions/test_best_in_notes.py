"""A step of notes that fails by its constant is offered the best one."""

import pytest

from symbound import check


@pytest.mark.parametrize(
    ("text", "best"),
    [
        (r"Let $0 \le x \le 1$. Then \[ e^x \le 1 + x + 0.7 x^2 \]", "in place of 0.7 is e - 2"),
        (r"Let $0 < x \le 1$. Then \[ (1+x)\ln(1+x) - x \ge \frac{1}{2} x^2 \]", "in place of 1/2 is 2*log(2) - 1"),
        (r"Let $0 \le x \le 1$. Then \[ (1+x)\ln(1+x) - x \ge \frac{x^2}{2} \]", "in place of 2 is 1/(2*log(2) - 1)"),
    ],
)
def test_the_best_constant_is_named_and_its_suggestion_is_proved(text, best, tmp_path):
    (path := tmp_path / "notes.tex").write_text(text)
    [step] = check(path)[0].steps
    assert step.is_flagged and best in step.reason
    change = step.suggestion
    path.write_text(text[: change.column - 1] + change.new + text[change.column - 1 + len(change.old) :])
    assert [step.verdict for step in check(path)[0].steps] == ["proved"]
