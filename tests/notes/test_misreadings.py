"""What has ended, was only defined, or is no more than a convention must prove nothing. Model-labelled."""

import pytest
from note_marks import displayed_steps, passages


@pytest.mark.parametrize("text", passages("misread"))
def test_a_false_step_is_not_proved_from_a_misread_context(text, tmp_path):
    assert displayed_steps(text, tmp_path)[-1].verdict != "proved"
