"""The words that say what a formula is for. Each rule has an id, and an example that a test holds it to.

The cue nearest before a formula decides. Where there is none, as in another language, its form and place do.
In the examples, § is a formula, and the rule is about the last one.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from symbound.notes.discourse.facts import Role


@dataclass(frozen=True)
class Rule:
    id: str
    role: Role
    cue: str
    example: str
    holds_on: bool = False  # to the end of the sentence, whatever cues follow
    is_brief: bool = False  # what it assumes is one case
    renews: bool = False  # it starts its letters afresh
    qualifies: bool = False  # it also bears on the formula before it


_NOT_EASY = "".join(f"(?<!{word} )" for word in ("easy", "straightforward", "not hard", "not difficult", "possible"))
# fmt: off
RULES = (
    Rule("let", "assume", r"let|fix(?:ed)?|(?<!\ba )(?<!the )(?<!\bof § )given|consider(?:ing)?|denot\w+|defin\w+"
         r"|write|call", "let §", renews=True),
    Rule("suppose", "assume", r"(?:suppos|assum)\w+(?: that)?|hypothesis(?: that)?|by construction|^say"
          r"|(?:update|update rule|recursion|recurrence) is",
          "suppose that §"),
    Rule("for-all", "assume", r"(?<!solve )(?<!solving )for(?! which)(?: all| any| every| each| some| a)?|any|every"
         r"|each", "for all §", renews=True, qualifies=True),
    Rule("where", "assume", r"where|here|with(?! (?:high )?prob)|s\.t|satisf\w+|subject to|such that|of the form",
         "§, where §", qualifies=True),
    Rule("case", "assume", r"if|when(?:ever)?|case|provided(?: that)?|as (?:long|soon) as|once|at(?= §| $)", "if §",
         is_brief=True, qualifies=True),
    Rule("by-choice", "assume", r"(?:by|upon|on|after|(?:since|as|where|because|if) we(?: can| may| have)?) "
         r"(?:set(?:ting)?|cho(?:o?sen?|osing)|tak(?:en?|ing)|put(?:ting)?)", "§, by setting §", qualifies=True),
    Rule("choice", "assume", r"set(?:ting)?|cho(?:ose|osing|ice)|tak(?:e|ing)|pick(?:ing)?|put(?:ting)?|plug\w*"
         r"|substitut\w+|letting", "choosing §"),
    Rule("reason", "claim", r"since|because|us(?:e[sd]?|ing)|recall\w*|fact|by|from|due to|inequality", "since §",
         qualifies=True),
    Rule("result", "claim", r"then|hence|thus|so(?! that)|therefore|consequently|ha(?:ve|s)|gets?|g[ai]ves?|obtain\w*"
         r"|yield\w*|impl(?:y|ies)|follows|conclude|not(?:e|ice|ing)|observe|clearly"
         r"|indeed|(?<=we )find|see|know|says|states"
         r"|holds|shows|whence|becomes|expand\w*|(?<=we )(?:compute|calculate)|simplif\w+", "hence §"),
    Rule("wish", "goal", r"(?:want|need|wish|like|aim|goal|seek|requir\w+|ensur\w+|desire|demand)s?|so that|must|should"
         r"|in order|solves?|solution|equation"
         r"|condition|constraint|until|designed|guess"
         r"|equating|(?:determined|characteri[sz]ed) by|find(?<!we find)|determine", "we want to have §",
          holds_on=True),
    Rule("to-show", "goal", rf"(?:{_NOT_EASY}to|will|we|us|now) (?:show|prove|check|verify|establish)|suffic\w+"
         r"|enough to|remains|claim", "it remains to check §", holds_on=True),
    Rule("doubt", "hedge", r"not(?! necessarily)|n't|never|cannot|unless|whether|either|neither"
         r"|(?<!\()or(?! equal| equiv| more gen| simply| by )|would|might"
         r"|may(?! assume| write)|could|wrong\w*|false|instead|contradiction|absurd|tempt\w+|conjectur\w+"
         r"|(?:mistake|error|incorrect|fallacy)(?: is| would be)? to|incorrectly"
         r"|were|convention|exists?|(?<=§ )there is|even if|iff|number of \w+ (?:with|such|for)"
         r"|probability (?:of|that)(?!.* (?:is|equals|becomes)(?: \w+){0,3}\W*$)"
         r"|(?<=\bof § )given(?= $)|condition(?:al|ing) on(?= $)",
          "it is not true that §", holds_on=True),
)
# fmt: on
_CUES = re.compile("|".join(rf"\b(?P<rule{place}>{rule.cue})\b" for place, rule in enumerate(RULES)))
_CONSEQUENCE = re.compile(r"so that § (?:is|are) [a-z ]+, and ")  # that clause wishes for nothing after it
_SPELLS_OUT = re.compile(r"(?:which means|meaning)(?: that)? $")  # what was assumed in words, as a formula
_SUPPOSES_FOR_ALL = re.compile(r"\b(?:suppose|assume)(?: that)?,? for (?:all|any|every|each) §(?: and §)?,? $")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1dff\u3040-\ud7ff]{3}")
LONGEST_LEAD = 1000  # characters, since in some scripts a whole page is one sentence
_REACH = 7  # words, after which a cue to assume is spent

# These are about a whole sentence.
LIKELY = re.compile(
    r"with (?:high |overwhelming )?prob(?!ability (?:one|1)\b)|w\.?h?\.p|on (?:this|the|that) event"
    r"|(?:good|clean) event|on average|in expectation"
)
LOOSE = re.compile(
    r"(?:large|small|big) enough|sufficiently|for (?:large|small)|roughly|approximat|ignor|neglect"
    r"|(?<!add )(?<!adds )(?<!sum )(?<!sums )up to |asymptotic"
    r"|in the limit|\b(?:huge|tiny)\b|order of|abus|informal|heuristic"
    r"|modul|\bmod\b|tropical|boolean|floating|true or false|\?"
)
LOOSE_REMARK = re.compile(r"(?<!\\)(?:large|small)|\\exists|some|otherwise|mod|\bor\b")  # in a display, with no spaces
CONDITION_IN_WORDS = re.compile(r"text\w*\{(?:if|when|for|provided).*(?:indep|uncorrelated|disjoint)")  # in a display
FOR_ALL_THEN = re.compile(r"(?:^|[,;] |then |that )for (?:all|any|every) §,?(?: we have)?:? $")
AFTER_A_CHOICE = re.compile(r"ing §(?: and §)?, $")
AND_SO = re.compile(r"\b(?:have|get|obtain|gives|yields|implies|hence|thus)(?: that)?:? §,? so that $")
REARRANGES = re.compile(
    r"equivalent|solving|solve for|rearrang|that is|i\.e|other words|inverting|whence|other way|same as"
    r"|^(?!.*(?:sum|expect|integra|limit|differenti|deriv|us(?:e|ing)|plug|substit|combin|appl|not(?:e|ing)|since))"
    r".*\b(?:(?:divid|multiply|squar|exponentiat)\w*[^.]*(?:both sides|through)|tak\w+ (?:the )?(?:log|square root))"
    r"|^(?!.*(?:期望|求和|积分|求导|代入|极限)).*(?:两[边侧端]同?时?[乘除]|取对数|解得|移项|等价于|両辺[をに]|양변[을에])"
    r"|обе части|эквивалент|равносильн|äquivalent|umstell|équivaut|équivalent|despejando|equivale"
)
AVERAGES = re.compile(r"\btak(?:e|ing) (?:the )?(?:expectation|expected value|mean)")
SUFFICES = re.compile(r"suffic|enough|holds (?:if|when|as|for|once|provided)|(?:guarantee|ensure|achieve)|need|requir")
LASTING = re.compile(r"throughout|from now on|in (?:this|these) (?:notes|chapter|lecture|course)|always assume")
CAVEAT_LASTS = re.compile(rf"{LASTING.pattern}|contradiction|imagine|\bfield\b")
AS_IN = re.compile(
    r"^(?:let|assume|suppose|under|in|with|consider)\b.*"
    r"(?:\bas in|(?:assumption|hypothes[ei]|condition|setting)s? of)\b"
)
SUPPOSED_TO_SATISFY = re.compile(
    r"^(?:suppose|assume|let)\b(?!.*\b(?:then|so|hence|thus|we|show|prove)\b).*\b(?:satisf|obey)\w*"
    r"(?: the [a-z]+)?(?:,? for (?:all|every|each|any) §(?: and §)?)?\W*$"
)
IS_SAID_TO_SATISFY = re.compile(
    r"^(?!.*\b(?:if|that|which|whose|where|when\w*|say|call\w*|must|should)\b).*satisfies\W*$"
)
ONLY_PRESENTS = re.compile(
    r"\b(?:write|substituting|plugging(?: in)?|(?:left|up|start|begin|conclude|us|together|this|combin\w+) with)\W*$"
)
ANNOUNCES = re.compile(r"\b(?:we claim|(?:will|now|exercise to|asked to) (?:show|prove))\b[^§]*that\W*$")
# It points to a condition that no formula gives.
LEANS_ON_WORDS = re.compile(
    r"^(?:since|because|assuming|when|with) [^§]*, §\d+§\W*$|^[^§]*, so (?:that )?§\d+§\W*$"
    r"|§,? (?:as long as|valid) [^§]*$|\b(?:by|used) (?:our|the) (?:[a-z-]+ ){0,2}(?:choice|assumption|condition)"
)
EXPLAINS = re.compile(
    r"here|where|the (?:\w+ ){1,2}(?:inequalit|equalit|step|line)|this (?:is|holds) (?:because|since)"
)
GIVES_A_REASON = re.compile(r"(?:this (?:is|holds) (?:because|since)|indeed|here we used)\b")
CASE_TITLE = re.compile(r"\bcase\b|\bgeneral\b", re.IGNORECASE)
REFERS = re.compile(r"§.* (?:be|is|denotes?) [^§]*\b(?:of|on|to|at|over|under|from|by) $")  # to a letter in use
# What follows is no condition on the formula before.
NEW_CLAUSE = re.compile(
    r"§[^§]*(?:which (?!holds|is (?:valid|true))[^§]*|; (?:if )?|,? (?:while|whereas) )$"
    r"|§[^§]*(?:m..imi[sz]ed|attained) by $"
)
_PLAIN_CONDITION = (
    r"\W*(?:(?:and|or|but|only|even|at least|now|this time|almost surely|uniformly|simultaneously),? )*"
    r"(?:if|when|for|at|provided|in the case)|.*\b(?:holds?|valid|true|justified|appl|us(?:e|ing)|since|because|requir"
    r"|assum|defin|denot|probability|follows(?! by)|constant)"
)
# A condition in a clause of its own, which is about that clause: "..., and the last term is zero if §".
OWN_CONDITION = re.compile(
    rf"(?!{_PLAIN_CONDITION}).*\b(?:if|when(?:ever)?|for(?! all| any| every| each| some)|at|provided(?: that)?"
    r"|case(?: is)?|follows by taking|trying|later to satisfy) $|\W*and (?:if|when|for) $"
)
DEFINES_A_TERM = re.compile(r"\b(?:we (?:say|call)|(?:is|are) (?:called|said))\b.*\bif\b(?!.*\b(?:so|hence|thus)\b)")
IS_CONDITION_OF_A_TERM = re.compile(
    r"§(?: and §)? (?:is|are) (?:called |said to be )?(?:an? )?(?:[\w§-]+ ){1,3}if(?: and only if)?[,:]? $"
)
ANY_ONE = re.compile(r"\b(?:an?|any|some|another) (?:[a-z-]+ ){1,2}(?<!of )(?<!in )(?<!on )$")  # a step size h
GENERAL_CASE = re.compile(
    r"\b(?:otherwise|in general|general (?:case|point|iterate)|for any two|for arbitrary|away from|altogether"
    r"|in (?:both|all|either) cases?|for a general|in reality|globally|returning to|inducti\w+ step|scaling back"
    r"|undoing)\b"
)
OTHER_LAW = re.compile(
    r"\b(?:in|for) the (?:second|third|other|next|new) (?!term|inequalit|equalit|moment|step|line|sum|part|factor)"
    r"|\bconditioned on|\bafter (?:seeing|observing)"
)
OTHER_CASE = re.compile(rf"{GENERAL_CASE.pattern}|\b(?:other (?:case|hand)|always|now|next|conversely|alternative)\b")
OPENS_A_CASE = re.compile(r"\s*(?:if|when|under)\b")
IN_A_CASE = re.compile(r"\bin (?:this|that|the (?!general|worst|same)[\w-]+) (?:case|regime)\b")
TRAILING_CASE = re.compile(r"§,? if (?:§ (?:is|are) [a-z]+ and )?$")
RANGE_FIRST = re.compile(r"\b(?:for|if|when)(?: all| any| every| each)? §,? (?:let|set|put|then|we have)? ?$")
CHOSEN_FOR = re.compile(r"^(?!.*\b(?:all|any|every|each)\b).*(?:§ (?:with|such that|satisfying)|point §,? where) $")
OPPOSITE_CASE = re.compile(r"^(?:otherwise|if not|in the (?:other|opposite|remaining) case)\b")
SUPPOSES_AFRESH = re.compile(r"^(?!.*\b(?:also|further|addition|moreover))(?:[a-z]+,? ){0,2}(?:suppose|assume)\b")
LEAVES_THE_JOINT_LAW = re.compile(r"\bindependent if (?!§)|\bjoint (?:distribution|law)")
GENERIC_CONSTANTS = re.compile(
    r"constants?\b.*\b(?:line to line|place to place|(?:each|every|different|between) (?:occurrence|appearance|line))"
)
RETRACTS = re.compile(
    r"(?:drop|relax|remov|without|no longer).{0,20}assum|no longer|(?:not |\b(?=d))(?:in)?dependent$"
    r"|no such (?:restriction|assumption|condition)"
    r"|\bnow\b.* (?:(?:may|can) be arbitrary|are correlated|allow dependence)"
)
SUPPOSES = re.compile(r"\b(?:suppose|assume|if (?:we had|not)|otherwise)\b")
CONTRADICTS = re.compile(
    r"(?<!by )(?<!for )(?<!for a )(?<!sake of )(?<!towards a )(?<!toward a )\bcontradict|\bis (?:\w+ly )?absurd"
    r"|(?:this|which) is (?:\w+ly )?impossible"
)
DISOWNS = re.compile(
    r"\b(?:it|this|that|which|assumption) (?:is|was) (?:false|wrong|not true|incorrect)|has been corrected"
    rf"|the correct \w+ is|{CONTRADICTS.pattern}"
)
IS_DENIED = re.compile(r"\W*(?:is (?:\w+ly )?impossible|cannot|never|has (?:an?|no) )")  # after a display
OPPOSITE_SETTING = re.compile(
    r"^(?:under|on|for|at) (?:the |an? |any )?(?:alternative|complement|bad event|suboptimal|misclassified|other point)"
    r"|without replacement"
)
REPLACES_A_LAW = re.compile(r"\b(?:suppose|assume) (?:only|instead)\b|\bby a general\b")
SOME_ONLY = re.compile(r"for (?:some|(?:at least |exactly |only )?one|most|(?:infinitely |finitely )?many) $")
# It narrows the setting in words, so a counterexample may not be one.
CAVEAT = re.compile(
    r"which of (?:the following|these)|true or false|following\b.{0,20} are equivalent"
    r"|after (?:\w+ing|which)|otherwise|opposite|other (?:case|regime)|without loss|w\.?l\.?o\.?g|normali[sz]e"
    r"|by (?:independence|symmetry)|(?:follow|have) the same (?:distribution|law)"
    r"|contradiction|absurd|imagine|reinterpret|rescal"
    r"|\bterms?\b[^.]{0,30}\b(?:vanish|(?:is|are) zero)|pythagora|\bsums? (?:up )?to one|\bare (?:signs|orthogonal)"
    r"|(?:drop|omit|absorb|discard)\w* (?:\w+ ){0,2}constant|line to line|in binary|integer division"
    r"|(?:element|entry).?wise"
    r"|(?:finite|machine|double|single|limited|bits? of|digits? of).precision|common logarithm|from here on"
    r"|^[^§]*\bunit (?:sphere|norm|length)[^§]*$"
    r"|(?:absolute|universal|generic) constant|\bfield\b|^[^§]*\b(?:assume|suppose|throughout)\b[^§]*$"
)
NAMES_THE_NORM = re.compile(
    r"(?:\\(?:left|right|[lr]?Vert|\|)|[|{}])+(?:\\c?dot|\*|\.)(?:\\(?:left|right|[lr]?Vert|\|)|[|{}])+"
)
NAMES_ANOTHER_NORM = re.compile(r"banach|(?:arbitrary|general) norm|(?:work with|equip|the norm is)\b.* the §\d+§.norm")
EUCLIDEAN = re.compile(
    r"euclid|standard|usual|induced|hilbert|inner product|_\{?2|\b2-norm|operator|spectral|frobenius"
)
LOG_BASES = {
    "2": re.compile(r"log\w*\b.{0,40}(?:base (?:2|two)|binary)|(?:base.2|binary) log|measur\w+ (?:\w+ )?in bits"),
    "e": re.compile(r"log\w*\b.{0,30}natural|natural log|in nats"),
}


@lru_cache(maxsize=1)
def is_only_likely(words: str) -> bool:
    """It is asked again for each pair of a sentence's formulas."""
    return bool(LIKELY.search(words))


def rule_for(words: str) -> Rule | None:
    """The rule for a formula that follows these words of its sentence."""
    words = _CONSEQUENCE.split(words[-LONGEST_LEAD:])[-1]
    cues = [RULES[int(str(found.lastgroup)[4:])] for found in _CUES.finditer(words)]
    if _SPELLS_OUT.search(words) and cues and all(rule.role == "assume" for rule in cues):
        return cues[0]
    if _SUPPOSES_FOR_ALL.search(words):
        return cues[-2]
    clause = re.split(r"§.*?(?:[,;:] (?:so|we)|\b(?:then|w?hence|thus))\b|;|, (?:so|but) ", words)[-1]
    lasting = [RULES[int(str(found.lastgroup)[4:])] for found in _CUES.finditer(clause)]
    if held := [rule for rule in lasting if rule.holds_on]:
        return (
            cues[-1] if cues[-1].role == "assume" and held[-1].role == "goal" and cues[-1].id != "where" else held[-1]
        )
    # "for x > 0, §" has left its assumption behind, where "let x > 0 and §" has not.
    is_left = re.search(r"§\W*(?:,|we |$)[^§]*$", words) and not _CUES.search(words.rpartition("§")[2])
    is_listed = re.search(r"§(?:[a-z ]*,)? and $|§\W*(?:since|because|using) (?:§, )+$", words) or (
        cues and cues[-1].id in ("let", "suppose", "choice", "by-choice")
    )
    is_far = cues and cues[-1].role == "assume" and len(_CUES.split(words.rpartition("§")[2])[-1].split()) > _REACH
    is_borrowed = _OTHER_SCRIPT.search(_CUES.split(words)[-1])  # the cue is a loan word in another language
    return None if not cues or is_far or is_borrowed or (is_left and not is_listed) else cues[-1]
