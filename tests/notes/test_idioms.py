"""The words that lead to a display, where they only seem to doubt it, wish for it or assume it."""

import pytest
from note_marks import assert_last_step_decided, assert_marks, passages

from symbound.notes.discourse.idioms import IDIOMS, plainly
from symbound.notes.discourse.roles import rule_for


@pytest.mark.parametrize("idiom", IDIOMS, ids=lambda idiom: idiom.id)
def test_each_idiom_turns_a_doubt_or_a_wish_into_a_claim(idiom):
    lead = f"{idiom.example} "
    assert rule_for(lead).role in ("goal", "hedge")
    assert rule_for(plainly(lead)).role == "claim"


@pytest.mark.parametrize(
    "lead",
    [
        "we want to show that, for all §, we have ",
        "if this were not so, we get ",
        "choose § large, so that ",
        "it is wrong to expand this way, since we get ",
    ],
)
def test_a_real_doubt_or_wish_stays(lead):
    assert rule_for(plainly(lead)) == rule_for(lead)


@pytest.mark.parametrize("pair", passages("worded"))
def test_a_slip_is_flagged_whatever_leads_to_it(pair, tmp_path):
    assert_last_step_decided(pair, tmp_path)


def test_what_is_announced_is_not_yet_known(tmp_path):
    assert_marks(r"We will show that \[ R(h) \le 1/n. \] Clearly \[ R(h) \le 2/n. \]", "--", tmp_path)
