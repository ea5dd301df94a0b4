"""Worlds of one draw from a finite space, for Markov's inequality and the union bound. Both can be met exactly."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from symbound.simulation.estimate import Array
from symbound.simulation.world import Request, Values, World
from symbound.support.errors import InputError

_RARE = 0.1
_MOST_EVENTS = 1000


def worlds(request: Request) -> Iterator[World]:
    if "N" in request.scalars:
        yield from _events(request)
    elif {"H", "eta"} <= request.scalars.keys():
        yield _one_event_each(request)
    elif "m" not in request.scalars:
        yield from _variables(request)


def _finite(name: str, description: str, values: Values, weights: Array, **tables: Array) -> World:
    def draw(rng: np.random.Generator, trials: int) -> dict[str, Array]:
        return {"point": rng.choice(len(weights), trials, p=weights)}

    sequences = {"delta": 1 - tables["A"] @ weights} if "A" in tables else {}
    return World(name, description, values, draw, len(weights), sequences, tables, weights)


def _variables(request: Request) -> Iterator[World]:
    values = request.settle(epsilon=1)
    epsilon = values["epsilon"]
    values.setdefault("lambda", 5 / (abs(epsilon) or Fraction(1)))
    spike, ladder = np.array([0, float(epsilon)]), np.arange(11) * float(epsilon) / 8
    chances = np.array([1 - _RARE, _RARE])
    yield _finite("spike", f"X is epsilon with chance {_RARE}, and else 0", values, chances, X=spike)
    yield _finite("ladder", "X is uniform on 0, epsilon/8, ..., 10 epsilon/8", values, np.full(11, 1 / 11), X=ladder)


def _events(request: Request) -> Iterator[World]:
    values = request.settle(N=10)
    count = request.exact_count("N", 10, _MOST_EVENTS)
    weights = np.append(np.full(count, _RARE / count), 1 - _RARE)
    apart = np.eye(count, count + 1, dtype=bool)
    shared = apart | (np.arange(count + 1) == 0)
    for name, description, rare in [("disjoint", "no two meet", apart), ("overlapping", "all share a point", shared)]:
        events = ~rare if request.probability[2] else rare
        yield _finite(name, f"{count} rare events; {description}", values, weights, A=events)


def _one_event_each(request: Request) -> World:
    size = request.chosen.get("H", Fraction(100))
    values = request.settle(m=1, H=size, eta=Fraction(_RARE).limit_denominator() / max(size, Fraction(1)))
    if values["eta"] < 0:
        raise InputError("eta is a chance, so it cannot be negative")
    chance = float(min(values["eta"] * int(size), Fraction(1)))
    description = "each hypothesis fails with chance eta, and no two fail together"
    return World("disjoint", description, values, lambda rng, trials: {"event": rng.random(trials) >= chance})
