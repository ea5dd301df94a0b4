"""The letters for which a statement is meant in general, though nobody says so, and its cases at a step's values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from symbound.notes.discourse.definitions import INDICES, apart, filled
from symbound.notes.discourse.facts import COMPARISONS, Fact
from symbound.notes.discourse.formulas import Formula
from symbound.notes.discourse.restrictions import Wording
from symbound.syntax.extended.trees import bases, free_names, labels, name, number, relation, show
from symbound.syntax.grammar import Node, call, run

REALS = name("R_bb")
_MARKS = r"'+|\^\+|_(?:hat|star|bar|[A-Z]+)"
_ESTIMATE = re.compile(r"_(?:hat|tilde|[A-Z])|\^ERM")
_CHOSEN = re.compile(r"_hat|_star|\\hat|arg")
_OLD, _NEW = r"§(?P<old>\d+)§", r"§(?P<new>\d+)§"
_REPLACING = (
    re.compile(rf"(?:replac\w+ (?=§\d+§ (?:by|with))|with (?=§\d+§ replaced)){_OLD} (?:replaced )?(?:by|with) {_NEW}"),
    re.compile(rf"(?:substitut\w+ (?=§\d+§ for)|(?=§\d+§ in)){_NEW} (?:for|in place of|instead of) {_OLD}"),
)
_SAID = ("hypothesis", "claim", "mention")
_MOST_CASES = 4


def with_arbitrary(fact: Fact, known: Sequence[Fact], wording: Wording) -> Fact:
    """A bound on f(x) or on P(X > t), where nothing singles out x or t, is one for each value that meets the rest."""
    is_settled = fact.arbitrary or fact.pinned or fact.provided
    if fact.node.kind != "chain" or len(fact.node.args) != 2 or fact.kind not in _SAID or is_settled:
        return fact
    indices = indices_of(fact.node) - fact.general
    letters = _bounded_points(fact.node) if fact.kind == "hypothesis" else _varying(fact.node)
    letters = {x for x in letters & fact.labels - fact.general - indices if re.fullmatch("[a-z]+(_bf)?", x)}
    pinned = {x for x in indices if wording.binds_indices} | {x for x in letters if wording.binds_points}
    pinned |= {x for x in indices | letters if wording.singles_out(x, fact.at) or _is_inherited(x, known, wording)}
    is_confined = any(wording.confines(show(x), fact.at) for x in (*_thresholds(fact.node), *_rates(fact.node)))
    fact = replace(fact, pinned=frozenset(pinned), is_limited=wording.binds_thresholds or is_confined)
    if fact.likely or fact.brief or fact.kind == "mention":
        letters = set()
    letters = {x for x in letters if not _is_singled_out(x, known)}
    provided = [tie for old in known for tie in _ties(old, letters)]
    if fact.kind == "hypothesis" and any(x.kind != "in" and not _bounded_points(x) for x in provided):
        return fact
    unranged = letters - labels(*provided)
    provided += [relation(x, ">=", number(0)) for x in _thresholds(fact.node) if show(x) in unranged]
    provided += [
        old.node for old in known if fact.kind == "claim" and old.kind == "hypothesis" and _ranges(old, indices)
    ]
    return replace(fact, arbitrary=frozenset(letters), provided=tuple(dict.fromkeys(provided)))


def with_later(fact: Fact, later: Sequence[Fact]) -> Fact:
    """A condition may follow its statement, in any language."""
    indices = indices_of(fact.node) if fact.kind == "claim" else set()
    relations = [new for new in later if new.kind != "definition" and new.node.kind in ("chain", "in")]
    ties = [new.node for new in relations if new.labels & fact.arbitrary or _ranges(new, indices)]
    return replace(fact, provided=tuple(dict.fromkeys([*fact.provided, *ties]))) if ties else fact


def indices_of(node: Node) -> set[str]:
    return labels(*[arg for part in node.walk() if part.kind == "name" for arg in part.args]) & labels(node) & INDICES


def _ranges(fact: Fact, indices: set[str]) -> bool:
    """Whether it limits one of them. That an index is not negative and stops at the last term goes without saying."""
    is_usual = re.fullmatch(r"[a-z] <= [A-Za-z]|[a-z] >= 0|0 <= [a-z]", show(fact.node))
    return bool(fact.subjects & indices - indices_of(fact.node)) and not is_usual


def _is_inherited(letter: str, known: Sequence[Fact], wording: Wording) -> bool:
    """Whether the last line in that letter was about one value of it, as Ax = b is. What follows may rest on that."""
    said = [fact for fact in known if fact.kind in ("claim", "mention") and letter in fact.labels]
    if not said or (last := said[-1]).at < wording.introduced.get(letter, -1) or letter in last.general:
        return False
    is_one_sided = last.node.kind == "chain" and not all(letter in labels(side) for side in last.node.args)
    is_bound = letter in indices_of(last.node) or any(part.kind == "chance" for part in last.node.walk())
    return letter in last.pinned or (is_one_sided and not is_bound)


def _varying(claim: Node) -> set[str]:
    """A letter on one side only is more likely a particular one: in f(x) <= c, x may be the output."""
    left, right = map(labels, claim.args)
    points = {show(point) for _, point in arguments(claim)}
    letters = INDICES | {show(x) for x in (*_thresholds(claim), *_rates(claim))}
    if claim.signs not in COMPARISONS:
        return left & right & letters
    paired = {
        x for x in points for other in left | right if other != x and re.match(rf"{re.escape(x)}(?:'|\^\+)", other)
    }
    return (left & right & (points - paired | letters)) | (points & labels(*_events(claim)))


def _bounded_points(assumption: Node) -> set[str]:
    """The x of |f(x)| <= B, or of a value between 0 and 1."""
    if assumption.signs != ("<=",):
        return set()
    small, large = assumption.args
    is_bound = small.kind == "norm" or small.text == "abs" or "0" == show(small) or show(large) == "1"
    value, limit = (large, small) if show(small) == "0" else (small, large)
    return {show(point) for _, point in arguments(value) if is_bound} - labels(limit)


def _is_singled_out(letter: str, known: Sequence[Fact]) -> bool:
    about = [fact for fact in known if letter in fact.subjects]
    members = {fact.at for fact in about if fact.node.kind == "in"}  # which leaves the letter unread too
    plain = ("hypothesis", "integer", "real", "vector")
    return any(fact.kind not in plain and fact.at not in members for fact in about)


def _ties(fact: Fact, letters: set[str]) -> list[Node]:
    """What it asks of any other value of these letters."""
    if not fact.labels & letters - fact.arbitrary:
        return []
    if fact.kind == "integer":
        return [relation(call("floor", fact.node, at=0), "=", fact.node)]
    is_formula = fact.kind == "definition" and fact.node.args[0].kind == "name"
    is_formula = is_formula and fact.node.args[1].kind not in ("chain", "set", "opaque")  # it names an event
    return [fact.node] * (fact.kind == "hypothesis" or is_formula)


def arguments(node: Node) -> Iterator[tuple[tuple[Node, int], Node]]:
    """Each, after its function and its place there."""
    for part in (part for part in node.walk() if part.kind == "apply"):
        yield from (((part.args[0], place), point) for place, point in enumerate(part.args[1:]))


def _events(node: Node) -> list[Node]:
    bodies = [part.args[0] for part in node.walk() if part.kind == "chance" and part.text == "P"]
    return [part for body in bodies for part in body.walk() if part.kind == "chain" and part.signs in COMPARISONS]


def _level(event: Node) -> Node:
    return event.args[1].args[0] if event.args[1].kind == "negative" else event.args[1]


def _thresholds(node: Node) -> Iterator[Node]:
    """The level of each event, or the epsilon that is a term or a factor of it."""
    for level in map(_level, _events(node)):
        parts = level.args if level.kind in ("terms", "factors") else ()
        yield next((part for part in parts if show(part) == "epsilon"), level)


def _rates(bound: Node) -> list[Node]:
    """The lambda of a bound on the mean of exp(lambda X)."""
    mean = bound.args[0]
    body = mean.args[0] if (mean.kind, mean.text) == ("chance", "E") else None
    if not (body and (body.text == "exp" or (body.kind == "power" and show(body.args[0]) == "e"))):
        return []
    return [x for x in body.args[-1].args if body.args[-1].kind == "factors" and show(x) in ("lamda", "s", "t")][:1]


def is_fixed_enough(fact: Fact, values: dict[str, Node], meant: Callable[[Node], Node]) -> bool:
    """A probability that is known for each fixed h or t is not known for one that the data choose."""
    averaged = labels(*[part.args[0] for part in fact.node.walk() if part.kind == "chance"])
    changed = {old: new for old, new in values.items() if old not in fact.general - averaged and show(new) != old}
    points = {show(point) for _, point in arguments(fact.node)} & averaged
    return not any(
        (old not in INDICES and _ESTIMATE.search(show(new)))
        or (old in map(show, _thresholds(fact.node)) and may_be_random(new))
        or (old in points and _CHOSEN.search(show(meant(new))))
        or (old in averaged & indices_of(fact.node) and "tau" in labels(new))
        for old, new in changed.items()
    )


def cases(fact: Fact, step: Node, meant: Callable[[Node], Node], outside: set[Node]) -> Iterator[Node]:
    """The statement at the step's own points and thresholds. `outside` are those that are said to lie out of a set."""
    letters = sorted(x for x in (fact.general | fact.arbitrary) - fact.pinned if re.fullmatch(r"\w+", x))
    options = {x: found for x in letters if (found := [*dict.fromkeys(_values(fact, x, step))])}
    choices = product(*[[*found, *[name(x)] * (x in labels(step))] for x, found in options.items()])
    present = {show(part) for part in step.walk() if part.kind == "name"}
    for choice in islice(choices, _MOST_CASES):
        values = {old: new for old, new in zip(options, choice, strict=True) if show(new) != old}
        is_whole = {show(point) for _, point in arguments(fact.node)} & {*letters} <= {*values, *present}
        if values and is_whole and outside.isdisjoint(values.values()) and is_fixed_enough(fact, values, meant):
            yield _at(fact, values)


def both_ways_round(claim: Fact, step: Node) -> Iterator[Node]:
    """A bound for all x and y, as it is and with the two exchanged, for a step in the same letters."""
    pair = sorted({show(point) for _, point in arguments(claim.node)} & claim.general - claim.pinned)
    if len(pair) == 2 and claim.kind == "claim" and not claim.likely and claim.labels == labels(step):
        yield from (_at(claim, dict(zip(pair, map(name, order), strict=True))) for order in (pair, pair[::-1]))


def at_every_rate(claim: Fact, step: Node) -> Iterator[Node]:
    """A bound on exponential moments, at rates of either sign, for a step about the tails of the same variable."""
    is_of_tails = any(bases(event.args[0]) & bases(claim.node.args[0]) for event in _events(step))
    for rate in _rates(claim.node) if is_of_tails and claim.node.signs == ("<=",) else ():
        letter = show(rate)
        ranges = {show(x) for x in (*claim.conditions, *claim.provided) if letter in labels(x)}
        is_free = letter in (claim.general | claim.arbitrary) - claim.pinned
        is_meant = ranges <= {f"{letter} > 0", f"{letter} >= 0"} and is_free
        for value in (rate, Node("negative", (rate,)))[: is_meant * (2 - bool(ranges))]:
            yield Node("big", (rate, REALS, _at(claim, {letter: value})), "forall")


def replaced(words: str, formulas: Sequence[Formula]) -> tuple[Node, Node] | None:
    """The letter and its new value, as in: replacing delta by delta/2."""
    for cue in _REPLACING:
        if found := cue.search(words):
            old, new = (formulas[int(found[part])] for part in ("old", "new"))
            if len(old.items) == len(new.items) == 1 and not (old.facts or new.facts) and old.items[0].kind == "name":
                return old.items[0], new.items[0]
    return None


def with_replaced(claim: Fact, letter: Node, value: Node, known: Sequence[Fact]) -> Iterator[Fact]:
    """What was assumed of the letter must hold of its new value."""
    label = show(letter)
    if (
        claim.kind == "claim"
        and label in claim.labels & (labels(value) | claim.general | claim.arbitrary) - claim.pinned
    ):
        provided = tuple(tie for old in known for tie in _ties(old, {label}))
        node = _at(replace(claim, provided=provided), {label: value})
        conditions, node = (node.args[:1], node.args[1]) if node.kind == "implies" else ((), node)
        origin = f"{claim.origin}, with {show(value)} for {label}"
        yield replace(claim, node=node, others=(), origin=origin, general=frozenset(), conditions=conditions)


def _values(fact: Fact, letter: str, step: Node) -> Iterator[Node]:
    places = {place for place, point in arguments(fact.node) if show(point) == letter}
    namesake, is_said = re.compile(rf"{re.escape(letter)}(?:{_MARKS})"), letter in fact.general
    found = [x for x in free_names(step) if is_said and namesake.fullmatch(show(x))]
    if fact.kind == "claim" or is_said or letter not in labels(step):
        points = [point for place, point in arguments(step) if place in places and point.kind == "name"]
        is_any = is_said and fact.kind == "claim"
        found += [x for x in points if is_any or x.text == letter or namesake.fullmatch(x.text)]
    for ours in (x for x in _events(fact.node) if show(_level(x)) == letter):
        found += [level for theirs in _events(step) if (level := _same_level(ours.args[0], theirs))]
    yield from (x for x in found if show(x) not in fact.labels)


def _same_level(quantity: Node, event: Node) -> Node | None:
    """The threshold that the event sets for the quantity, or for another in the same letters."""
    value, level = event.args[0], _level(event)
    if value.kind == "factors" and value.signs == ("*",) and value.args[1] == quantity:
        value, level = quantity, run("factors", [level, value.args[0]], "/")
    elif value.kind == "factors" and value.signs == ("/",) and value.args[0] == quantity:
        value, level = quantity, run("factors", [value.args[1], level], "*")
    is_random = any(letter[0].isupper() or "_hat" in letter for letter in bases(level) & bases(value))
    return level if bases(value) == bases(quantity) and not (is_random or may_be_random(level)) else None


def may_be_random(threshold: Node) -> bool:
    """A tail bound is for a fixed one."""
    return any(re.fullmatch(r"[XYZ]|.*_(?:hat|bar|tilde)", letter) for letter in bases(threshold))


def _at(fact: Fact, values: dict[str, Node]) -> Node:
    """h* and the like are taken to lie in H, as h does; and an iterate where a bound is assumed."""
    said = [x for x in dict.fromkeys([*fact.conditions, *fact.provided]) if labels(x) & fact.labels]
    if fact.kind == "hypothesis":
        said = [x for x in said if x.kind != "in" and not _bounded_points(x)]
    said = [x for x in said if not _is_usual_member(x)]
    whole = Node("implies", (run("and", said), fact.node)) if said else fact.node
    return filled(apart(whole, labels(*values.values()) - {*values}), values)


def _is_usual_member(condition: Node) -> bool:
    return condition.kind == "in" and condition.args[1].text.partition("_")[0] == condition.args[0].text.capitalize()


def as_taken(fact: Fact, node: Node) -> str:
    """The fact in words, for a verdict that used it as `node`, at other values than it was written for."""
    letters = (fact.general | fact.arbitrary | indices_of(fact.node)) & fact.labels - fact.pinned
    varied = " and ".join(sorted(letters - labels(node) or letters))
    return str(replace(fact, origin=f"{fact.origin}, for every {varied}".lstrip(", ")) if varied else fact)
