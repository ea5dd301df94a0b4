"""No theorem is true for want of anything to apply to, and no small world breaks one, cited or proved."""

import instances
import pytest

from symbound import catalogue
from symbound.refute.worlds import find_world, meet
from symbound.support.budget import Budget


@pytest.mark.parametrize("name", catalogue.names())
def test_some_world_meets_the_hypotheses(name):
    theorem = catalogue.get(name)
    if instance := instances.BY_NAME.get(name):
        assert instance.check().verdict == "proved"
    else:
        assert meet(theorem.given, Budget(), theorem.model) is not None, "give the theorem a `model=`"


@pytest.mark.parametrize("name", catalogue.names())
def test_no_small_world_breaks_the_statement(name):
    theorem = catalogue.get(name)
    assert find_world(theorem.statement, theorem.given, Budget(), theorem.model, attempts=4) is None
