"""A named law as a fact: `X ~ Normal(mean, variance)`, however the text spells it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbound.kernel.normal import same
from symbound.notes.discourse.facts import Fact
from symbound.support.errors import InputError
from symbound.syntax.extended.trees import bases, labels, name, number, relation, show
from symbound.syntax.grammar import Node, run
from symbound.syntax.meaning import Meaning
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.inspection import replace

NAMED = "named"  # the text of a `drawn` node whose right side is a call of one of the families
_ARITHMETIC = ("name", "number", "terms", "factors", "power", "negative", "call")
_TITLES = {
    "Normal": r"N|N_cal|Normal|Gauss(ian)?",
    "Exponential": r"Exp(o(nential)?)?|E_cal",
    "Gamma": r"Gamma|Gam?",
    "ChiSquared": r"chi|Chi(Sq(uared?)?)?",
    "Uniform": r"U|U_cal|Unif(orm)?",
    "Binomial": r"B|Bin(om(ial)?)?",
    "Bernoulli": r"Ber\w*",
    "Poisson": r"Poi?(ss?(on)?)?|Pois",
    "Geometric": r"Geo(m(etric)?)?",
}
# What each parameter is: real, positive, a count, or a probability.
_PARAMETERS = {
    "Normal": "rp", "Exponential": "p", "Gamma": "pp", "ChiSquared": "c", "Uniform": "rr", "Die": "rc",
    "Binomial": "cb", "Poisson": "p", "Geometric": "b", "Failures": "b", "Bernoulli": "b",
}  # fmt: skip


def reciprocal(node: Node) -> Node:
    return Node("factors", (number(1), node), signs=("/",))


def squared(node: Node) -> Node:
    return Node("power", (node, number(2)))


def family(title: str, *parameters: Node) -> Node:
    return Node("call", parameters, title)


def law_readings(law: Node) -> list[Node]:
    """What stands after a tilde, in each way that authors mean it; the usual one first."""
    head, parameters = _spelled(law)
    title = next((title for title, spelling in _TITLES.items() if re.fullmatch(spelling, head)), "")
    match title, parameters:
        case "Uniform", [Node("set", (Node("span", ends),)) | Node("span", ends)]:
            return [family("Die", *ends)]
        case "Normal", [mean, spread] if spread.kind in ("name", "number") and show(spread) != "1":
            return [family(title, mean, spread), family(title, mean, squared(spread))]
        case "Exponential", [rate] if show(rate) not in ("lamda", "mu", "1") and rate.text != "lamda":
            return [family(title, rate), family(title, reciprocal(rate))]
        case "Gamma", [shape, rate]:
            both = [family(title, shape, rate), family(title, shape, reciprocal(rate))]
            return both[::-1] if show(rate) == "theta" else both
        case "Geometric", [bias]:
            return [family(title, bias), family("Failures", bias)]
    return [family(title, *parameters)] if title and len(parameters) == len(_PARAMETERS[title]) else []


def law_with_masses(fact: Fact) -> list[Fact]:
    """The named law whose mass function a hypothesis spells out, as `P(N = k) = (1 - p)**(k - 1) p` does."""
    match fact.node:
        case Node("chain", (Node("chance", (Node("chain", (letter, place), _, ("=",)),), "P"), mass), _, ("=",)):
            others = sorted(labels(mass) - {show(place)})
        case _:
            return []
    if letter.kind != "name" or place.kind != "name" or len(others) != 1 or not others[0].isalpha():
        return []
    if any(part.kind not in _ARITHMETIC for part in mass.walk()):
        return []
    k, p = n.Var(place.text, INT), n.Var(others[0])
    laws = {"Geometric": n.GeometricLaw(p, 1), "Failures": n.GeometricLaw(p, 0), "Poisson": n.PoissonLaw(p)}
    with suppress(InputError):
        written = replace(Meaning([k.name]).term(mass), {n.Euler() ** -p: n.Exp(-p)})
        titles = [title for title, law in laws.items() if same(law.density(k), written)]
        stated = named_law(letter, [family(title, name(p.name)) for title in titles], fact.at)
        return [Fact("random", letter, fact.at), *stated] * bool(titles)
    return []


def listed_law(letter: Node, table: Sequence[Node], at: int) -> list[Fact]:
    """`table` has each value with its probability after it, but the last may have none. They must add up to 1."""
    values, chances = table[::2], [*table[1::2]]
    chances += [run("terms", [number(1), *chances], "-" * len(chances))] * (len(chances) < len(values))
    is_fixed = all(x.kind in _ARITHMETIC and not x.text[:1].isupper() for node in table for x in node.walk())
    if letter.kind != "name" or not is_fixed or len({*values}) < max(2, len(values)) or letter.text in bases(*table):
        return []
    with suppress(InputError):
        if same(Meaning().term(run("terms", chances, "+" * (len(chances) - 1))), n.ONE):
            law = family("Listed", *[x for pair in zip(values, chances, strict=True) for x in pair])
            signs = [Fact("hypothesis", relation(x, ">=", number(0)), at) for x in chances if labels(x)]
            return [Fact("random", letter, at), Fact("hypothesis", Node("drawn", (letter, law), NAMED), at), *signs]
    return []


def is_listed(fact: Fact) -> bool:
    return fact.node.kind == "drawn" and fact.node.args[1].text == "Listed"


def _spelled(law: Node) -> tuple[str, Sequence[Node]]:
    match law:
        case Node("power", (Node("name", parameters, "chi"), two)) if show(two) == "2":
            return "chi", parameters
        case Node("power", (Node("apply", (Node("name", (), "chi"), *parameters)), two)) if show(two) == "2":
            return "chi", parameters
        case Node("chance", (rate,), "E") | Node("call", (rate,), "exp"):  # as `Exp` is parsed
            return "Exp", [rate]
        case Node("apply", (Node("name", (), head), *parameters)) if head != "chi":
            return head, parameters
        case Node("factors", (Node("name", (), head), parameter), _, ("*",)) if len(head) > 1 and head != "chi":
            return head, [parameter]
    return "", []


def named_law(value: Node, readings: Sequence[Node], at: int) -> Iterator[Fact]:
    """The law, and the ranges of its parameters."""
    if not readings or any(part.kind in ("opaque", "list", "dots") for part in readings[0].walk()):
        return
    usual, *others = (Node("drawn", (value, law), NAMED) for law in readings)
    yield Fact("hypothesis", usual, at, others=tuple(others))
    for kind, parameter in zip(_PARAMETERS[readings[0].text], readings[0].args, strict=True):
        if parameter.kind == "name":
            yield from [Fact("real" if kind == "r" else "integer", parameter, at)] * (kind in "rc")
            bounds = {"p": [(">", 0)], "c": [(">=", 1)], "b": [(">", 0), ("<=", 1)]}.get(kind, [])
            bounds = [(">=", 0), ("<=", 1)] if kind == "b" and readings[0].text[0] == "B" else bounds
            yield from (Fact("hypothesis", relation(parameter, sign, number(end)), at) for sign, end in bounds)
