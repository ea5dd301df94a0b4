"""Matrices, cases and laws that are written out, and equations of argmins."""

import pytest
from note_marks import assert_last_step_decided, assert_marks, displayed_steps, passages

PRODUCT = r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \begin{pmatrix} x \\ y \end{pmatrix}"


@pytest.mark.parametrize("pair", passages("written_out"))
def test_the_right_version_is_proved_and_the_wrong_one_flagged(pair, tmp_path):
    assert_last_step_decided(pair, tmp_path)


@pytest.mark.parametrize("text", passages("no_slip"))
def test_what_may_be_meant_otherwise_is_not_flagged(text, tmp_path):
    assert not any(step.is_flagged for step in displayed_steps(text, tmp_path))


def test_a_wrong_entry_is_named_and_mended(tmp_path):
    [step] = displayed_steps(rf"Then \[ {PRODUCT} = \begin{{pmatrix}} x + 2y \\ 3x - 4y \end{{pmatrix}} \]", tmp_path)
    assert "entry 2" in step.reason
    assert (step.suggestion.old, step.suggestion.new) == ("-", "+")


def test_the_opposite_problem_is_mended(tmp_path):
    [step] = displayed_steps(r"Then \[ \arg\max_t L(t) = \arg\max_t -L(t) \]", tmp_path)
    assert (step.suggestion.old, step.suggestion.new) == (r"\max", r"\min")


def test_a_function_has_no_value_between_its_cases(tmp_path):
    text = r"Let $f(x) = \begin{cases} 1 & x > 0 \\ -1 & x < 0 \end{cases}$. Then \[ f(0) = -1 \]"
    assert displayed_steps(text, tmp_path)[-1].verdict == "undefined"


def test_a_false_identity_does_not_hide_the_next_slip(tmp_path):
    assert_marks(r"For all $x$, \[ x^2 x^3 = x^6. \] We have \[ (x+1)^2 = x^2 + 1. \]", "FF", tmp_path)


def test_the_place_of_a_minimum_is_no_condition_on_the_formula(tmp_path):
    text = r"Observe that \[ (a + t)^2 = a^2 - 2at + t^2 \] must have a minimum at $t = 0$."
    assert displayed_steps(text, tmp_path)[0].verdict != "proved"


def test_an_unknown_step_does_not_list_where_a_counterexample_was_sought(tmp_path):
    [step] = displayed_steps(r"\[ x + 1/x \ge 2 \]", tmp_path)
    assert (step.condition, step.assumed) == ("x > 0", ())
