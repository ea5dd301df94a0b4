"""The English words that show what a sentence does with its formulas."""

import re


def _any(words: str) -> re.Pattern[str]:
    """Matches any of these patterns, which commas or line ends set apart, as whole words."""
    return re.compile(r"\b(?:" + "|".join(re.split(r",\s+", words.strip())) + r")\b")


SLOTS = r"§\d+§(?:,? (?:and )?§\d+§)*"

ENGLISH = _any("""
    the, and, of, is, are, be, we, let, then, that, for, with, by, where, if, this, it, hence, thus, therefore, gives,
    now, since, have, any, suppose, assume, fix, proof, moreover, finally, using, expanding, choose, define""")

LOG_BASES = {
    base: re.compile(
        rf"log\w*\b.{{0,30}}\b(?:(?:to|in|are|is) (?:the )?base ({base}|{word})|are {kind})\b|{kind} logarithms"
    )
    for base, word, kind in (("2", "two", "binary"), ("10", "ten", "common"))
}

# Before an inline formula
INTRODUCES = _any("let, fix, consider, take, choose, choosing, pick, set, setting, for (?:all|any|every|each)")
ASSUMES = _any(r"""
    let, fix, assum\w+, suppos\w+, where, choos\w+, pick\w*, set, setting, tak\w+, defin\w+, put\w*, with, given,
    writ\w+, recall""")
ONE_CASE = _any("if, when, whenever, once, case, unless, otherwise, either, or")
ANOTHER_CASE = _any("""
    otherwise, else, (?<!worst )(?<!best )(?<!average )case, conversely, in general, other hand,
    instead, opposite, regime, remaining, contrary,
    (?:suppose|assume) now, now (?:suppose|assume)""")
# A case that is only named, in the clause of its formula; or one that is set aside, anywhere after it
EXCLUDES = _any("""
    unless, except, impossible, cannot, neither, nor, even (?:if|when|for), equality, tight, fails?, false, violated,
    usually, typically, often, trivial, vacuous, nothing to""")
SETS_ASIDE = _any("trivial(?:ly)?, vacuous, nothing to, obvious, (?:are|is) done, (?:is|are) (?:clear|immediate|easy)")
NOT_ASSUMED = re.compile(r"\b(?:not|cannot|never|would) (?:\w+ )?(?:assume|suppose|set|take|choose|pick)(?: that)? $")
ANOTHER_VALUE = _any(
    r"halv\w+, doubl\w+, instead, replac\w+, rescal\w+, retun\w+, (?:better|new|different|other) choice"
)
RETRACTS = _any(r"""
    (?:drop|remov|relax|lift|without)\w* (?:\w+ ){1,2}(?:assumption|hypothesis|condition|restriction)s?, no longer,
    we (?:do not|don't)(?=\W*$| assume| require)""")
NOT_ASSERTED = _any(r"""
    show, prove, claim, whether, want, wish, goal, need, would, might, not, false, e\.g, for (?:example|instance),
    verify, event, probability that, probability of(?= $),
    (?:set|number|fraction) of (?:\S+ ){1,3}(?:with|such that|for which|where|satisfying)""")
ONLY_PARTLY = re.compile(r",? (?:on average|in expectation|for (?:some|at least one|most|one) (?:index )?§)")
AN_EQUATION = re.compile(
    r"\b(?:(?:method|iteration|algorithm) for|equation|solv(?:e|ing)|(?:root|solution)s? (?:of|to)) $"
)
LASTING = _any("throughout, in what follows, from now on, always assume")
UNIVERSAL = _any("all, every, each, any")

# Before a display
RELIES = _any(r"by, using, from, plug\w*, appl\w+, substitut\w+, combin\w+, since, because")
GOAL = _any(r"""
    want\w*, wish, need\w*, suffic(?!iently)\w+, requir\w+, solv\w+, ensur\w+, enough, must, should, would, goal,
    demand\w*, guarantee\w*, condition, constraint, equat(?:e|ing), to zero, aim, target, like, impos\w+, find, seek,
    asks?, of the (?:following )?form""")
SUPPOSES = _any(r"""
    let, assum\w+(?<!tion)|assumption(?!,), suppos\w+, if, iff, set, setting,
    choos\w+, choice, pick\w*, tak(?:e|ing), defin\w+, denot\w+,
    put\w*, such that, so that, where, when, whenever, provided, as long as, as soon as, once, satisfying,
    with(?=\W*$| §| the (?:choice|value|constraint|condition)), convention, unless, given by, until""")
CONCLUDES = _any("""
    then, hence, whence, thus, therefore, so(?! that), gives?, giving, yields?, yielding, get, obtain, have, follows?,
    implies, becomes?, equals?, see, (?:find|found|note|observe) that, conclude, shows?, leads? to, arrive at""")
IDENTITY = _any(r"""
    expand\w*, identity, simplif\w+, rewrit\w+, factor\w*, multiply\w*, complet\w+ the square, algebra, collect\w+,
    differentiat\w+, telescop\w+, decompos\w+, for (?:all|any|every), note, recall, observe""")
REARRANGES = _any(r"""
    solving, rearrang\w+, dividing, multiplying, squaring, taking (?:logs|logarithms|square roots), collecting,
    simplifying, inverting, that is, i\.e, in other words""")
EQUIVALENT = _any("equivalent(?:ly)?, if and only if, iff")
SUFFICES = _any(r"""
    suffices?, sufficient(?!ly), enough to, (?:holds|true|satisfied|guaranteed|ensured) (?:if|when|whenever|once),
    as soon as, as long as, provided""")
SOLVING = _any(r"""
    solv\w+, solutions?, m..imi[sz]\w+, m..im(?:um|a), optim\w+, first.order, stationary, critical, fixed.points?,
    equilibri\w+, balanc\w+, equat(?:e|ing|ion), vanish\w*, to zero, roots?(?<!square root), cross\w*(?! term),
    (?:at|for) which, condition, constraint, steady, break.even, (?:designed|chosen|tuned|defined) (?:so|such)""")
HEDGES = _any(r"""
    (?:for|is|are|when|very|all) (?:large|small), enough, sufficiently, approximately, roughly, up to, asymptotic\w*,
    (?<!in )order, false, wrong, incorrect\w*, (?:common|classic|typical|frequent) mistake,
    a mistake to, not (?:true|hold|always|in general), fails?, tempt\w+,
    contradiction, absurd, otherwise, with (?:high )?probability, (?:dis)?prove or, true or, modulo, erratum, typo,
    ignor\w+, neglect\w*, heuristic\w*, informal\w*, naive\w*, naïve\w*""")
# These reach every display up to the next one, however far before it they stand.
LOOSELY = _any(r"""
    without loss, w\.?l\.?o\.?g, we (?:may|can) (?:\w+ )?(?:assume|take|suppose), relabel\w*, pretend\w*, heuristic\w*,
    (?:first|second|higher|lower|leading).order(?! cond| optim),
    imagine, free to (?:rescale|assume|normali[sz]e), homogene\w+, is it (?:\w+ )?true,
    would (?:give|imply|mean|yield),
    (?:students?|people|somebody|someone) (?:\w+ )?(?:writes?|thinks?|believes?|claims?)""")
QUIZ = _any(r"""
    which of (?:the following|these), true or false, (?:dis)?prove or (?:dis)?prove, proof or a counterexample,
    (?:spot|find|what is) the (?:error|mistake|flaw), what is wrong""")

# After a display
DISOWNS = _any(r"""
    (?:is|are|was|clearly|course|plainly) (?:\w+ )?(?:false|wrong|incorrect|nonsense|absurd|invalid), counterexample,
    (?:is not|isn't|does not|doesn't) (?:\w+ )?(?:true|correct|valid|hold)""")
EXPLAINS = re.compile(
    r"\W*(here|(in )?the \w+( \w+)? (step|line|inequality|equality)|this (uses|holds)|we (have )?used)\b"
)
GOES_ON = _any("""
    where, whenever, when, for, since, because, as, if, provided, with, using, given, assuming, by, in which, valid,
    which holds""")

# Letters whose value the words fix in a way that is not read
_COUNT = r"(?<=there are )§\d+§ [a-z]+[^su]s\b"  # as in "there are N experts"
PARTICULAR = re.compile(
    r"\b(?:some|exists?|there (?:is|are)|universal|absolute|suitabl\w+|appropriate\w*|sufficiently|optimal|large|small)"
    rf"(?: [a-z-]+){{0,3}} (?!{_COUNT})({SLOTS})"
    rf"|({SLOTS}),? (?:(?:be|is|are|to be|denotes?|as) )(?:[a-z-]+ ){{0,5}}"
    r"(?:optim\w+|m..imi[sz]\w+|solution|solves?|root|unique|\w+est\b|least(?! §)|large|small|power of|multiple"
    r"|divis\w+|circle|sphere|simplex|absolute|universal|prime|conjugate|sum to|summing"
    r"|such that(?! §)|chosen|close to|at (?:least|most) (?![§\d]))"
    rf"|(§\d+§)[a-z ,]{{4,60}} (?:exceeds?|no (?:more|less|larger|smaller) than|below|above|bounded by) §"
    rf"|({SLOTS}) (?:solves?|m..imi[sz]\w+|sum to|large|small|sufficiently|such that(?! §)|to m..imi[sz]e)"
)

# What is said of a whole kind of thing, with no formula
EVERY_VARIABLE = _any("(?:all|every|each|our) (?:[a-z-]+ )?(?:random variables?|distributions?)")
OTHER_ARITHMETIC = _any(r"""
    (?:finite|binary) field, field (?:with|of (?:two|order|size)), modulo, modular, mod, gf, characteristic (?:two|2),
    semiring, tropical, boolean (?:algebra|arithmetic), floating.point, (?:single|double) precision, reinterpret\w*""")
SPECIAL_VECTORS = _any(r"""
    normali[sz]\w+, unit, ortho\w+, perpendicular, parallel, pythagor\w+, projection, sphere, ball, rescal\w+,
    mistake""")

# Random variables
RANDOM = _any(r"""
    random, i\.?i\.?d, independent(?:ly)?, rademacher, bernoulli, gaussian, r\.?v\.?s?, coin \w+, events?, mean,
    variance, uniform(?:ly)?(?: distributed)? (?:on|over|in)""")
PLAIN_WORDS = _any(r"""
    an?, the, and, be, is, are, each, all, with, has, have, having, of, in, on, to, let, suppose, assume, that, for,
    any, every, also, where, real, valued, random, variables?, i\.i\.d, iid, independent(?:ly)?, identically,
    distributed, copies, mutually, common, same, finite, means?, variances?, expectations?, expected, values?, taking,
    takes?, bounded, between, almost, surely, a\.s, zero, unit, non, negative, nonnegative, positive, integers?, such,
    satisfying, satisfy, centred, centered, standard, deviation, second, moments?, interval, lies?, lying, supported,
    rademacher, signs?, fair, bernoulli, parameter, probability, success, fix, consider, given, we, write, set, put,
    define, denote, their, its, samples?, average, sum, empirical, at, most, least, arbitrary, integrable, square, if,
    so, two, draws?, drawn, from, distribution, observations, sequence, numbers?, constants?, as, now, events?, one,
    both""")
DEPENDENT = _any(r"""
    dependent, (?:not|n't) (?:[a-z]+ ){0,3}(?:independent|i\.?i\.?d), pairwise, \S+-wise, conditionally, correlated,
    exchangeable, without replacement, independent (?:given|conditional\w*)""")
MAYBE_DEPENDENT = _any("not necessarily independent, possibly dependent")
BY_INDEPENDENCE = re.compile("independen|indep\\b")
SPECIAL_LAWS = _any(r"""
    gaussian, normal\w*, sub-?\w+ian, sub-?exponential, symmetric\w*, uniform(?:ly)?(?! conv), binomial, poisson,
    martingale, uncorrelated, independent(?:ly)? of, exchangeable, continuous, density, indicator,
    orthogonal, centred(?! cross), centered(?! cross), mean.zero, zero.mean, disjoint, exclusive""")
