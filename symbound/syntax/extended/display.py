"""Taking a formula apart into chains of relations, side conditions and remarks, before any side is parsed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from unicodedata import category

from symbound.syntax.grammar import RELATIONS, FormulaError, Token
from symbound.syntax.latex_tokens import TEXT, group_end, is_any_letter, is_digit, is_letter, spell, standard

DEFINES = ":="
ASSIGNS = (r"\gets", r"\leftarrow", r"\longleftarrow", "←")
_OTHER_SIGNS = {
    **dict.fromkeys(
        [r"\triangleq", r"\coloneqq", r"\doteq", r"\defeq", r"\eqdef", r"\equiv", "≔", "≜", DEFINES], DEFINES
    ),
    **dict.fromkeys([r"\eqqcolon", "=:"], "=:"),
    **dict.fromkeys([r"\approx", r"\simeq", "≈"], "≈"),
    **dict.fromkeys([r"\lesssim", r"\gtrsim", r"\asymp", r"\ll", r"\gg", r"\propto", r"\cong", "~~"], "~~"),
    **dict.fromkeys([r"\subseteq", r"\subset", "⊆"], "⊆"),
    **dict.fromkeys([r"\supseteq", r"\supset"], "≼"),  # any other order
    **dict.fromkeys([r"\preceq", r"\preccurlyeq", "⪯"], "⪯"),
    **dict.fromkeys([r"\succeq", r"\succcurlyeq", "⪰"], "⪰"),
    **dict.fromkeys([r"\prec", "≺"], "≺"),
    **dict.fromkeys([r"\succ", "≻"], "≻"),
}
OPENING = {"(", "[", "{", r"\{", r"\langle", r"\lfloor", r"\lceil", r"\llbracket"}
CLOSING = {")", "]", "}", r"\}", r"\rangle", r"\rfloor", r"\rceil", r"\rrbracket"}
_LAYOUTS = re.compile(r"\\(begin|end)\{(?!.*(cases|matrix|array))(.*)\}")
_WITH_COLUMNS = re.compile(r"\\begin\{(alignat|alignedat|IEEEeqnarray|array)\*?\}")
WORDS = {*TEXT, r"\textbf", r"\emph", r"\textsf", r"\intertext", r"\shortintertext"} - {r"\operatorname"}
_FONTS = {*WORDS, r"\operatorname", r"\mathbb", r"\mathbf", r"\mathcal"}
_EXTREMUM = re.compile(r"\\(?:min|max)(?![a-z])")
_LOOSE = (r"\sim", r"\to", r"\rightarrow", r"\longrightarrow")
ORDER = re.compile(
    r"(?<!_)(?<!_\{)(?:\\(?:wide)?tilde|\\math(?:cal|rm)|\\operatorname|\\cal|\{)*(?:O|(?<![A-Za-z])o|\\[Oo]mega|\\Theta)\}*"
    r"(?:\\left|\\[Bb]ig+l?)?[(\[]"
)
_OF_A_LAW = re.compile(
    r"[A-MO-SU-Z]|[NT](?:\\left)?\(|\\(?:chi|math|text|operatorname|mid|nu|rho|mu)|(?<!\\su)[a-z]_|[pqf]\(|,"
)
_DIFFERENTIAL = re.compile(r"(?:d|\\(?:mathrm|text)\{d\})(?:[A-Za-z]|\\(?![lg]e|in)[a-z]+)")
_BARE_WORDS = re.compile(r"\((?=.*[a-z]{5})[A-Za-z'-]+(?:(?:\\[ ,;]|~)+[A-Za-z'-]+)+\)")
_LONGEST_LETTER = 6  # tokens
_LONGEST_WORD = 8  # characters, in the name of a quantity
_GAPS = (r"\quad", r"\qquad")
_ARROWS = {"implies": "implies", "iff": "iff", r"\therefore": "implies", r"\Leftarrow": "if", r"\impliedby": "if"}
_CONDITION = re.compile(
    r"\(?(for|where|if|when|with(?!prob|high)|since|because|as$|provided|given|suchthat|s\.t|subjectto|let|using|.*case:?$)"
)
_EQUALITY = re.compile(r"(?<!in)equality(?:holds)?(?:if|only|when)")  # what follows is no condition
_NEXT_MATRIX = re.compile(r"(?:[A-Za-z]|\\[A-Za-z]+)(?:_.)?=\\begin")  # defined with no gap before it
_SUBJECT_TO = re.compile(r"s\.t\b|subjectto")
_CONNECTING = re.compile(
    r"[,.]?(and|or|so|hence|thus|then|i\.e\.|vs\.?|otherwise|w\.h?\.?p\.?|a\.s\.|by.*|with(high)?prob.*),?$|.*[^\x00-\x7f]"
)
_DROPPED = dict.fromkeys([r"\label", r"\color", r"\textcolor", r"\hspace", r"\phantom", r"\hphantom", r"\vphantom"], 1)
_DROPPED |= dict.fromkeys([r"\qedhere", r"\nonumber", r"\notag", r"\displaybreak", r"\hfill", r"\square", r"\qed"], 0)
_DROPPED |= dict.fromkeys([r"\blacksquare", r"\Box", r"\noindent", r"\hfil", r"\enspace", r"\space"], 0)
_DROPPED |= {r"\stepcounter": 1, r"\refstepcounter": 1, r"\addtocounter": 2, r"\noalign": 1, r"\footnote": 1}
_UNWRAPPED = (r"\boxed", r"\lefteqn", r"\shoveleft", r"\shoveright", r"\mathrel", r"\MoveEqLeft", r"\mathclap")
_SWITCHES = {r"\cal": [r"\mathcal"], r"\it": []}
_THIN = {r"\,", r"\;", r"\:", r"\!", r"\ ", "~", "\\\n"}


@dataclass
class Chain:
    """Sides with a sign between each two. The first side is empty if the chain goes on from an earlier display."""

    role: str = ""  # "condition" beside the main formula; or "implies", "iff" or "if", which tie it to the one before
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)


@dataclass
class Parts:
    chains: list[Chain]
    remarks: list[list[Token]]  # reason columns, tags and words, which may hold formulas of their own


def depths(tokens: Sequence[Token]) -> Iterator[tuple[Token, int]]:
    """Each token, with how many brackets enclose it. A bracket does not enclose itself."""
    depth = 0
    for token in tokens:
        closes, opens = _as_bracket(token.text)
        depth -= closes and depth > 0
        yield token, depth
        depth += opens


@lru_cache(maxsize=1 << 10)
def _as_bracket(text: str) -> tuple[bool, bool]:
    text = standard(text)
    return text in CLOSING or text.startswith(r"\end{"), text in OPENING or text.startswith(r"\begin{")


def split(tokens: Sequence[Token], *marks: str) -> list[list[Token]]:
    """The pieces between those marks that no bracket encloses."""
    pieces: list[list[Token]] = [[]]
    for token, depth in depths(tokens):
        if depth == 0 and token.text in marks:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def sign_of(text: str) -> str:
    return _OTHER_SIGNS.get(text) or (standard(text) if standard(text) in RELATIONS else "")


def argument(tokens: Sequence[Token], start: int) -> tuple[list[Token], int]:
    """The argument at `start` without its braces, and the place after it. One that is not closed is empty."""
    try:
        end = group_end(tokens, start)
        if tokens[start].text in _FONTS:
            return list(tokens[start : group_end(tokens, end)]), group_end(tokens, end)
    except FormulaError:
        return [], start
    return list(tokens[start + 1 : end - 1] if end - start > 1 else tokens[start:end]), end


def take_apart(tokens: Sequence[Token]) -> Parts:
    parts = Parts([Chain()], [])
    for row in split(_with_loose_links([*_with_rate_signs(_tidy(tokens, parts.remarks))]), r"\\"):
        row = _without_reasons(split(row, "&"), parts.remarks)
        if _starts_anew(row, parts.chains[-1]) or parts.chains[-1].role == "condition":
            _resume(row, parts)
        _add(row, parts)
    for chain in parts.chains:
        chain.sides = [_trimmed(side) for side in chain.sides]
    parts.chains = [chain for chain in parts.chains if chain.signs or chain.sides[0]]
    if len(parts.chains) > 1 and all(chain.role == "condition" for chain in parts.chains):
        max(parts.chains, key=lambda chain: sum(map(len, chain.sides))).role = ""  # what a leading 'for all' is about
    return parts


def _with_rate_signs(tokens: list[Token]) -> Iterator[Token]:
    """Membership of O(...) is equality with it, and a `\\sim` between formulas in small letters names no law."""
    for place, (token, depth) in enumerate(depths(tokens)):
        if (
            depth == 0
            and standard(token.text) == "in"
            and ORDER.match(spell(tokens[place + 1 : place + 12]).lstrip("&"))
        ):
            token = Token("=", token.at)
        elif depth == 0 and token.text == r"\sim":
            left, right = spell(tokens[:place]), spell(tokens[place + 1 :]).partition(r"\quad")[0].rstrip(",")
            is_formula = all(re.search(r"[-+^!/]|\\(frac|sqrt|log|ln|sum|binom)", side) for side in (left, right))
            token = Token("~~", token.at) if is_formula and not _OF_A_LAW.search(left + right) else token
        yield token


def _with_loose_links(tokens: list[Token]) -> list[Token]:
    """A `\\sim` or an arrow that is aligned like a relation is a link of the chain, of which nothing is checked."""
    links = {
        place
        for place, (token, depth) in enumerate(depths(tokens))
        if token.text in _LOOSE and not depth and "&" in spell(tokens[max(place - 1, 0) : place + 2])
    }
    return [Token("~~", token.at) if place in links else token for place, token in enumerate(tokens)]


def _tidy(tokens: Sequence[Token], remarks: list[list[Token]]) -> list[Token]:
    """Without layout and annotations, and with each relation sign as one token."""
    result: list[Token] = []
    pending = _with_words_as_text(tokens)
    if pending and pending[0].text == r"\begin{array}" and pending[-1].text == r"\end{array}":
        pending = pending[argument(pending, 1)[1] : -1]
    place = 0
    while place < len(pending):
        text, at = pending[place]
        place += 1
        if _LAYOUTS.fullmatch(text) or text.endswith(("eqnarray}", "eqnarray*}")):
            place = argument(pending, place)[1] if _WITH_COLUMNS.fullmatch(text) else place
        elif text in (r"\eqno", r"\leqno"):
            break
        elif text in _DROPPED or text == r"\tag":
            place += spell(pending[place : place + 1]) == "*"
            inner, place = argument(pending, place) if _DROPPED.get(text, 1) else ([], place)
            place = argument(pending, place)[1] if _DROPPED.get(text) == 2 else place
            remarks += [inner] if text == r"\tag" else []
        elif text == r"\underline" and len(argument(pending, place)[0]) > _LONGEST_LETTER:
            continue  # it stresses a formula, and makes no new letter
        elif text in (r"\overset", r"\stackrel", r"\underset"):
            note, place = argument(pending, place)
            base, end = argument(pending, place)
            if len(base) == 1 and (sign_of(base[0].text) or base[0].text == r"\sim"):
                result.append(Token(_annotated(base[0].text, spell(note)), base[0].at))
                remarks.append([Token(token.text, base[0].at) for token in note])
                place = end
            else:
                script = [Token("_" if text == r"\underset" else "^", at), Token("{", at), *note, Token("}", at)]
                pending[place:end] = base + script
        elif text == r"\mathop" and sign_of(spell(argument(pending, place)[0])):
            inner, end = argument(pending, place)
            pending[place : end + (spell(pending[end : end + 1]) == r"\limits")] = inner
        elif text == r"\mathop" and re.fullmatch("[a-z]{3,}", spell(argument(pending, place)[0])):
            result.append(Token(r"\operatorname", at))
        elif text == r"\xrightarrow":
            result.append(Token(r"\to", at))
            place = argument(pending, place)[1]
        elif text in _UNWRAPPED:
            inner, end = argument(pending, place) if spell(pending[place : place + 1]) == "{" else ([], place)
            pending[place:end] = inner
        elif text in (r"\underbrace", r"\overbrace"):
            inner, end = argument(pending, place)
            end = argument(pending, end + 1)[1] if spell(pending[end : end + 1]) in ("_", "^") else end
            pending[place:end] = inner
        elif text in ("^", "_") and result and sign_of(result[-1].text):
            place = argument(pending, place)[1]
        elif (text == "{" and spell(pending[place + 1 : place + 2]) == "}" and sign_of(pending[place].text)) or (
            text == "{" and spell(pending[place : place + 2]) == ",}" and not _is_in_number(pending, place)
        ):
            result.append(pending[place])
            place += 2
        elif text in ("^", "_") and spell(pending[place : place + 2]) == "{}":
            place += 2
        elif text == "{" and re.fullmatch(r"\\[lr][vV]ert\}", spell(pending[place : place + 2])):
            result.append(pending[place])
            place += 2
        elif text in _SWITCHES and spell(result[-1:]) != "{" and is_letter(spell(pending[place : place + 1])):
            result += [Token(font, at) for font in _SWITCHES[text]]  # it is meant for one letter
        elif text == r"\cal" and spell(pending[place : place + 1])[:1] == "\\":
            continue
        elif text == "{" and spell(pending[place : place + 1]) == "}" and not _takes_argument(result):
            place += 1
        elif result and result[-1].text + text in (":=", "=:", "<=", ">=", "==", r"\not="):
            pair = result[-1].text + text
            result[-1] = Token({"==": "=", r"\not=": "!="}.get(pair, pair), result[-1].at)
        elif text in ("<", ">") and result and result[-1].text in (r"\left", r"\right"):
            result.append(Token(r"\langle" if text == "<" else r"\rangle", at))
        elif text == r"\!" and spell([*result[-1:], *pending[place : place + 1]]) in ("IE", "IP", "IR", "IN"):
            result[-1 - (spell(result[-2:-1]) == r"\rm") :] = [Token(r"\mathbb", at)]  # blackboard bold, home-made
        elif text == r"\textbf" and re.match(r"\{[A-Za-z]\}", spell(pending[place : place + 3])):
            result.append(Token(r"\mathbf", at))
        elif text not in _THIN:
            result.append(Token(r"\\" if text == r"\cr" else text, at))
    return result


def _with_words_as_text(tokens: Sequence[Token]) -> list[Token]:
    """Words are often typed straight into a formula: in a script such as Chinese, or as a reason in brackets."""
    result, tokens = list[Token](), [*tokens]
    ends = [place for place, token in enumerate(tokens) if token.text in "()"]
    for start, end in reversed([*pairwise(ends)]):
        if _BARE_WORDS.fullmatch(spell(inside := tokens[start : end + 1])):
            at = inside[0].at
            tokens[start : end + 1] = [Token(r"\text", at), Token("{", at), *inside, Token("}", inside[-1].at)]
    for is_word, run in groupby(depths(tokens), lambda x: not x[1] and category(x[0].text[0]) == "Lo"):
        some = [token for token, _ in run]
        result += (
            [Token(r"\text", some[0].at), Token("{", some[0].at), *some, Token("}", some[-1].at)] if is_word else some
        )
    return result


def _is_in_number(tokens: list[Token], comma: int) -> bool:
    return bool(re.fullmatch(r"\d\{,\}\d", spell(tokens[max(comma - 2, 0) : comma + 3])))


def _takes_argument(before: list[Token]) -> bool:
    return bool(before) and before[-1].text in (*WORDS, "^", "_", r"\frac")


def _annotated(sign: str, note: str) -> str:
    if sign == r"\sim":
        return r"\iid" if "iid" in note.replace(".", "") else sign
    if sign == "=" and re.search(r"def|\\Delta|\\triangle", note):
        return DEFINES
    is_no_claim = re.fullmatch(r"(\\[a-z]+)?\{*(d|D|\?|!|set|want|law)\}*", note)
    return "~~" if is_no_claim else sign


def _has_sign(tokens: Sequence[Token]) -> bool:
    return any(depth == 0 and sign_of(token.text) for token, depth in depths(tokens))


def _is_remark(cell: Sequence[Token]) -> bool:
    tokens = [token for token in _trimmed(list(cell)) if token.text not in (r"\left", r"\right", r"\big", r"\small")]
    if not tokens:
        return False
    enclosed = all(depth > 0 for _, depth in list(depths(tokens))[1:-1])
    return tokens[0].text in (*WORDS, r"\because") or (tokens[0].text in "([" and enclosed)


def _without_reasons(cells: list[list[Token]], remarks: list[list[Token]]) -> list[Token]:
    """The row's formulas. `a &= b` and `a &=& b` are one; a later column is another, or a reason."""
    row: list[Token] = []
    for place, cell in enumerate(cells):
        is_complete = place > 1 and bool(row) and not sign_of(row[-1].text) and row[-1].text not in "+-"
        if is_complete and _is_remark(cell) and not _CONDITION.match(_opening_words(cell)):
            remarks += cells[place:]
            break
        if is_complete and cell and _has_sign(row) and not sign_of(cell[0].text) and cell[0].text not in "+-":
            row += [Token(r"\quad", cell[0].at), *cell]
        else:
            row += cell
    return row


def _opening_words(cell: Sequence[Token]) -> str:
    return spell(argument(cell, 1)[0]).lower() if cell[0].text in WORDS else ""


def _starts_anew(row: list[Token], chain: Chain) -> bool:
    """Whether a row has a left side of its own, and does not just go on with the row above."""
    row = _trimmed(row)
    if len(split(row, *ASSIGNS)) == 2 and (chain.signs or chain.sides[0]):
        return True
    if row and not chain.signs and standard(spell(_trimmed(chain.sides[0]))) in (r"\dots", r"\vdots"):
        return not sign_of(row[0].text)
    if not row or not chain.signs or not chain.sides[-1] or sign_of(row[0].text):
        return False
    operators = ("+", "-", "*", "/")
    if standard(chain.sides[-1][-1].text) in operators or standard(row[0].text) in ("+", "*", "/"):
        return False
    return _has_sign(row) if row[0].text == "-" or standard(row[0].text) != r"\dots" else False


def _resume(row: list[Token], parts: Parts) -> None:
    """Begin a chain; or, if the row opens with a sign, go back to the one that a side condition interrupted."""
    main = [chain for chain in parts.chains if chain.role != "condition" and chain.signs]
    row = _trimmed(row)
    if row and sign_of(row[0].text) and main:
        parts.chains.remove(main[-1])
        parts.chains.append(main[-1])
    else:
        has_constraints = any(_SUBJECT_TO.match(spell(remark).lower()) for remark in parts.remarks)
        parts.chains.append(Chain("condition" * has_constraints))


def _add(row: list[Token], parts: Parts) -> None:
    levels = [depth for _, depth in depths(row)]
    if standard(spell(_trimmed(row))) in (r"\dots", r"\vdots"):
        parts.chains.append(Chain(sides=[row]))
        return
    place = 0
    while place < len(row):
        token, chain = row[place], parts.chains[-1]
        text, place = token.text, place + 1
        is_whole = bool(chain.signs and _trimmed(chain.sides[-1]))
        if text.startswith(r"\end{") and not levels[place - 1] and _NEXT_MATRIX.match(spell(row[place : place + 8])):
            chain.sides[-1].append(token)
            parts.chains += [Chain()] * (len(chain.signs) == 1 and len(chain.sides[0]) <= _LONGEST_LETTER)
        elif levels[place - 1] > 0:
            chain.sides[-1].append(token)
        elif chain.signs and sign_of(text) == chain.signs[-1].text and not _trimmed(chain.sides[-1]):
            chain.signs[-1] = Token(sign_of(text), token.at)  # a sign that is repeated after a line break
        elif text in _LOOSE[1:] and _EXTREMUM.match(spell(row[place : place + 3])):  # f(x) -> min poses a problem
            parts.chains.append(Chain("condition"))
        elif sign_of(text) or (text in _LOOSE[1:] and is_whole and chain.role != "condition" and place > 1):
            chain.signs.append(Token(sign_of(text) or "~~", token.at))
            chain.sides.append([])
        elif standard(text) in _ARROWS or (text in _LOOSE[2:] and not _trimmed(row[: place - 1])):
            parts.chains.append(Chain(_ARROWS.get(standard(text), "implies")))
        elif text in (r"\forall", r"\exists", r"\because"):
            parts.chains.append(Chain("condition"))
            parts.remarks.append([token])
        elif text in WORDS and _is_prose(row, place, after_gap=is_whole):
            inner, place = argument(row, place)
            if _EQUALITY.search(spell(inner).lower()):
                return
            is_condition = _CONDITION.match(spell(inner).lower()) or (chain.role == "condition" and is_whole)
            parts.remarks.append(inner)
            if is_condition or not _goes_on(row[place:]):
                parts.chains.append(Chain("condition" if is_condition else ""))
        elif text in (*_GAPS, ",", ";", ":") and _ends_formula(row, place, chain):
            rest = _trimmed(row[place:])
            if _is_remark(rest) and rest[0].text not in WORDS:
                parts.remarks.append(rest)
                return
            is_beside = text in (",", ";") and chain.role == "condition" and spell(row[place : place + 1]) not in _GAPS
            is_beside = is_beside or (chain.role != "condition" and is_whole and _is_range(rest))
            parts.chains.append(Chain("condition" if is_beside else ""))
        elif text not in _GAPS:
            chain.sides[-1].append(token)


def _goes_on(rest: list[Token]) -> bool:
    return not _trimmed(rest) or bool(sign_of(_trimmed(rest)[0].text))


def _is_prose(row: list[Token], place: int, *, after_gap: bool) -> bool:
    """Whether the text command before `place` holds words of a sentence, and not the name of a quantity."""
    inner, end = argument(row, place)
    words = spell(inner).lower()
    if (place > 1 and row[place - 2].text in ("_", "^")) or spell(inner) == "SO":
        return False
    if (
        _CONDITION.match(words)
        or _EQUALITY.search(words)
        or _CONNECTING.match(words)
        or row[place - 1].text.endswith("intertext")
    ):
        return True
    if len(words) > _LONGEST_WORD and not _trimmed(row[: place - 1]) and _starts_a_factor(row[end : end + 1]):
        return True  # a caption before the formula
    if re.fullmatch(r"\(.*\)", words) and not _trimmed(row[: place - 1]) and _goes_on(row[end:]):
        return True  # a reason before the sign
    stands_apart = place > 1 and row[place - 2].text in (*_GAPS, ",", ".")
    return after_gap and (stands_apart or words[:1] in "([" or (len(words) > _LONGEST_WORD and not _trimmed(row[end:])))


def _starts_a_factor(tokens: Sequence[Token]) -> bool:
    """Other than a bracket, which may hold an argument."""
    return is_any_letter(text := spell(tokens)) or text in (r"\|", r"\lVert", r"\langle", r"\frac", r"\sum")


def _ends_formula(row: list[Token], place: int, chain: Chain) -> bool:
    rest, side = _trimmed(row[place:]), _trimmed(chain.sides[-1])
    if not rest or not side or sign_of(rest[0].text):
        return False
    if row[place - 1].text in _GAPS and r"\int" in spell(side) and _DIFFERENTIAL.match(spell(rest)):
        return False
    if row[place - 1].text in _GAPS:
        return standard(rest[0].text) not in ("+", "-", "*") and standard(side[-1].text) not in ("+", "-", "*")
    if row[place - 1].text == "," and is_digit(side[-1].text) and re.match(r"\d{3}(?!\d)", spell(rest)):
        return False  # as in 10,000
    if row[place - 1].text == "," and _is_run(spell([*side, row[place - 1], *split(rest, *_GAPS)[0]])):
        return False
    is_list = not chain.signs and not any(standard(token.text) in ("in", r"\sim", r"\iid") for token in side)
    if row[place - 1].text == ":":
        return chain.role == "condition"
    return not is_list or (chain.role == "condition" and spell(row[place : place + 1]) in _GAPS)


def _is_run(text: str) -> bool:
    """As in `1, 2, ..., n` and `k + 1, ..., n`."""
    return bool(re.fullmatch(r"([^,=<>]+,)+(\\[lc]?dots|\.\.\.),[^,=<>]+,?", text))


def _is_range(rest: list[Token]) -> bool:
    """Whether what follows a formula looks like `x > 0`, `0 < x < 1` or `i = 1, ..., n`."""
    first = split(rest, *_GAPS)[0]
    signs = [sign_of(token.text) or standard(token.text) for token, depth in depths(first) if depth == 0]
    if "=" in signs:
        return bool(re.match(r"\\?[A-Za-z]+(_\w)?=", spell(first))) and (len(first) <= 9 or "," in signs)
    return "in" in signs or (len(first) <= 9 and any(sign in RELATIONS for sign in signs))


def _trimmed(tokens: list[Token]) -> list[Token]:
    start, end = 0, len(tokens)
    while start < end and tokens[start].text in (*_GAPS, ",", ";", ":"):
        start += 1
    while start < end and tokens[end - 1].text in (*_GAPS, ",", ";", ":", ".", "\\"):
        if end - start > 1 and tokens[end - 2].text == r"\right":
            break
        end -= 1
    return tokens[start:end]
