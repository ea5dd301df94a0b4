"""Every operator under one roof, for the layers above: `from symbound.theories import operators as n`."""

# ruff: noqa: F403
from symbound.terms.nodes import *
from symbound.theories.calculus.definition import *
from symbound.theories.convexity.definition import *
from symbound.theories.elementary.definition import *
from symbound.theories.elementary.derived import *
from symbound.theories.integers.definition import *
from symbound.theories.integers.derived import *
from symbound.theories.integrals.definition import *
from symbound.theories.laws.definition import *
from symbound.theories.limits.definition import *
from symbound.theories.probability.definition import *
from symbound.theories.special.definition import *
from symbound.theories.special.derived import *
from symbound.theories.sums.definition import *
from symbound.theories.suprema.definition import *
from symbound.theories.trigonometry.definition import *
from symbound.theories.trigonometry.derived import *
from symbound.theories.vectors.definition import *
