"""What has ended, was only defined, or is no more than a convention must prove nothing. Model-labelled."""

import pytest
from note_marks import displayed_steps, passages


@pytest.mark.parametrize("text", passages("misread"))
def test_a_false_step_is_not_proved_from_a_misread_context(text, tmp_path):
    assert displayed_steps(text, tmp_path)[-1].verdict != "proved"


def test_a_range_among_the_members_of_a_tuple_stops_nothing(tmp_path):
    text = r"Let $(X_t, t \in [0,T])$ be a step process. So \[ 2a = a + a \]"
    assert displayed_steps(text, tmp_path)[-1].verdict == "proved"
