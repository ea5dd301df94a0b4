"""The phrases of other languages that keep a formula from being a lasting hypothesis, or cite it, put into English.

The rules for English then apply to them. The rest of a sentence stays as it is, and says nothing.
In a phrase, § is a formula in running text.
"""

from __future__ import annotations

import re
from collections.abc import Collection

_IS_A = (  # with any adjectives
    r"(§),? ?(?:(?:[均都]?[为是]|は|[은는]) ?[^\W\d的の의]{0,8}?| [—–-]+ (?:[а-я]+(?:ая|[ыи]е|ое) )*(?=[а-я])"
    r"|\b(?:(?:est|sont|es|son|ist|sind) )?(?:(?:une?|des|deux|eine?|zwei|una|dos) (?:(?!de|von)\w+ )?|(?=matrizen)))"
)
_IS_WHOLE = r"(?![的の의]| ?§|(?!且)[\u4e00-\u9fff])"  # and no part of a longer name, such as the rank of a matrix
# The adjectives are not understood, so the English has one that is not either.
_NOUNS = {
    "certain matrix": r"矩阵|行列|행렬|матриц[аы]\b|matri(?:x|zen|ces?|z)\b",
    "certain random variable": r"随机变量|確率変数|확률 ?변수|случайн(?:ая|ые) величин[аы]"
    r"|variables? al[ée]ato\w+|zufallsvariablen?",
    "complex number": r"复数|複素数|комплексн(?:ое|ые) числ[оа]|nombres? complexes?|komplexe zahl\w*",
}
_PROBABILITY = r"(?:вероятност\w+|wahrscheinlichkeit|probabili(?:té|dade?|tà))"
_SHOW = (
    r"(?:[要需求即想]证明?|只需|希望|\b(?:montr(?:er|ons)|zeigen|докажем|доказать|покажем|хотим|probar|demostrar)\b)"
)
_IF = r"(?:\b(?:если|при|когда|wenn|falls|si|lorsque|quand|cuando|quando)|仅当)"
_GLOSSES = {  # in this order
    r"以[^§，,]{0,4}(§) ?的概率": r" with probability \1, ",
    rf"\b(?:с|mit(?: einer)?|avec(?: une)?|co[nm]) {_PROBABILITY}": " with probability ",
    r"(§) ?(?:的|となる|である|の|[일인]) ?(?:概率|機率|確率|확률|事件|事象)": r" the event \1, ",
    rf"{_PROBABILITY}(?: того| dafür)?,? (?:что|dass|che|(?:de )?que) (?=§)": " the event ",
    r"(?:événement|ereignis|evento|событи\w|事件|사건)[,:]? ?(?=§)": " the event ",
    rf"{_SHOW}[^§，。]{{0,24}}(?=§)": " prove that ",
    r"(§) ?(?:を(?:示|証明)|임을 보|[을를] 보)": r" prove that \1 ",
    r"(§) ?(?:不成立|は成り立たない|не выполн\w+|gilt nicht)": r"\1 fails ",
    r"(?:\b(?:nicht|pas|неверно, что) |(?:不一定|不能|并非)\w? ?)(?=§)": " except ",
    r"(§)[,，]? ?(?:或者?|要么|или|либо|ou|oder|o|oppure|または|또는) ?(?=§)": r"\1 or ",
    r"(?:由于|因为|注意到|เนื่องจาก|สังเกตว่า|\b(?:так как|поскольку|puisque|weil|puesto que)) ?(?=§)": " since ",
    r"在 ?(§) ?处": r" around \1, ",
    rf"{_IF} ?(?=§)": " if ",
    r"(?:当|若|如果|假如|ถ้า|หาก) ?(?=§)": "; if ",  # these bear only on what follows
    r"(?<!if )(§) ?(?:[时時]|の(?:とき|場合)|なら|일 때|이면|인 경우)": r" if \1, ",
    r"(§)[,，]? ?(?:[时時][,，]?|则|那么|(?:то|dann|alors|entonces)\b)": r"\1, ",
    **{f"{_IS_A}(?:{noun}){_IS_WHOLE}": rf"\1 is a {english}; " for english, noun in _NOUNS.items()},
}
_PATTERNS = {re.compile(re.sub(r"(?<!\[\^)§", r"§\\d+§", phrase)): english for phrase, english in _GLOSSES.items()}


def in_english(words: str, displays: Collection[int]) -> str:
    """`words` are in lower case, with §0§, §1§, ... for the formulas, of which these are displayed."""
    words = re.sub(r"§(\d+)§", lambda slot: f"§{slot[1]}\0§" if int(slot[1]) in displays else slot[0], words)
    for pattern, english in _PATTERNS.items():
        words = pattern.sub(english, words)
    return re.sub(r"\s+", " ", words.replace("\0§", "§")).strip()
