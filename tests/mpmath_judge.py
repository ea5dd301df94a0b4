"""Judges a claim in plain syntax at a point, with Python's parser and mpmath. It shares no code with symbound."""

import ast
import math
import operator
from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 400
_NOISE = mp.mpf(10) ** -300
_COMPARE = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt,
    ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip


class NoValue(Exception):
    pass


class OutOfRange(Exception):
    pass


def _need(condition, error=NoValue):
    if not condition:
        raise error
    return True


def _real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _alike(a, b):
    return (a, b) if isinstance(a, Fraction) and isinstance(b, Fraction) else (_real(a), _real(b))


class Judge:
    """Rationals are exact. Other values within rounding of a tie count as one, and `guessed` records that."""

    def __init__(self):
        self.guessed = False

    def verdict(self, case, point):
        """One of `holds`, `refuted`, `undefined`, `outside` (the hypotheses) and `out of range`."""
        try:
            try:
                names = {name: self.evaluate(text, {}) for name, text in point.items()}
                for name in case["integers"]:
                    self.whole(names.get(name, Fraction(0)))
                _need(all(self.evaluate(condition, names) for condition in case["given"]))
            except NoValue:
                return "outside"
            return "holds" if self.evaluate(case["claim"], names) else "refuted"
        except NoValue:
            return "undefined"
        except OutOfRange:
            return "out of range"

    def evaluate(self, text, names):
        return self.value(ast.parse(text, mode="eval").body, text, {"e": +mp.e, "pi": +mp.pi} | names)

    def value(self, node, text, names):
        def of(part, **more):
            return self.value(part, text, names | more)

        match node:
            case ast.Constant():
                return Fraction(text[node.col_offset : node.end_col_offset])
            case ast.Name(name):
                return names[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -of(operand)
            case ast.BinOp(left, op, right):
                return getattr(self, type(op).__name__.lower())(of(left), of(right))
            case ast.Compare(left, [op], [right]):
                return _COMPARE[type(op)](self.sub(of(left), of(right)), 0)
            case ast.Call(ast.Name("Sum" | "Product" as kind), [body, ast.Tuple([ast.Name(index), low, high])]):
                indices = range(self.whole(of(low)), self.whole(of(high)) + 1)
                _need(indices.stop - indices.start < 30_000, OutOfRange)
                result = Fraction(kind == "Product")
                for i in indices:
                    result = (self.add if kind == "Sum" else self.mult)(result, of(body, **{index: Fraction(i)}))
                return result
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, *map(of, arguments))
        raise SyntaxError(text)

    def snap(self, x):
        if isinstance(x, Fraction):
            return x
        _need(abs(x) < 10**150, OutOfRange)
        if abs(x - mp.nint(x)) > _NOISE * abs(x):
            return x
        self.guessed = True
        return Fraction(int(mp.nint(x)))

    def whole(self, x, least=-math.inf):
        x = self.snap(x)
        _need(isinstance(x, Fraction) and x.denominator == 1 and x >= least)
        return int(x)

    def add(self, a, b):
        a, b = _alike(a, b)
        if isinstance(a, Fraction) or abs(a + b) > _NOISE * abs(a):
            if not isinstance(a, Fraction):  # a term is lost in rounding, or so much cancels that noise may be left
                self.guessed |= 0 < min(abs(a), abs(b)) < _NOISE * abs(a + b) or abs(a + b) < abs(a) / 10**60
            return a + b
        self.guessed = True
        return Fraction(0)

    def sub(self, a, b):
        return self.add(a, -b)

    def mult(self, a, b):
        return operator.mul(*_alike(a, b)) if a and b else Fraction(0)

    def div(self, a, b):
        return _need(b != 0) and operator.truediv(*_alike(a, b))

    def pow(self, a, b):
        if a == 0 or b == 0:
            return _need(b >= 0) and Fraction(b == 0)
        _need(abs(b) < 10**12, OutOfRange)
        if a < 0 or (isinstance(b, Fraction) and b.denominator == 1):
            return (a if abs(b) < 50 else _real(a)) ** self.whole(b)
        return _real(a) ** _real(b)

    def call(self, name, x, y=None):
        match name:
            case "abs":
                return abs(x)
            case "min" | "max":
                return x if (self.sub(x, y) < 0) == (name == "min") else y
            case "floor" | "ceil":
                x = self.snap(x)
                return Fraction(int(getattr(math if isinstance(x, Fraction) else mp, name)(x)))
            case "factorial" | "binomial":
                counts = [self.whole(z, 0) for z in (x, y) if z is not None]
                _need(max(counts) <= 20_000, OutOfRange)
                return Fraction((math.factorial if y is None else math.comb)(*counts))
            case "log" | "log2":
                _need(x > 0)
                return mp.log(_real(x), 2 if name == "log2" else None) if self.sub(x, Fraction(1)) else Fraction(0)
            case "sqrt":
                return _need(x >= 0) and mp.sqrt(_real(x))
        _need(abs(x) < 10**12, OutOfRange)
        match name:
            case "tan":
                return self.div(self.call("sin", x), self.call("cos", x))
            case "sin" | "cos" if x:  # at a multiple of pi/2, only rounding keeps it from a whole number
                quarters = self.snap(2 * _real(x) / mp.pi)
                value = getattr(mp, name)(_real(x))
                return Fraction(int(mp.nint(value))) if isinstance(quarters, Fraction) else value
            case "asin" | "acos":
                room = self.sub(Fraction(1), abs(x))
                return _need(room >= 0) and getattr(mp, name)(_real(x) if room else mp.sign(x))
            case "Phi":
                return self.div(self.call("erfc", -_real(x) / mp.sqrt(2)), Fraction(2))
            case "erf" | "erfc":
                self.guessed |= abs(x) > 20 and (name == "erf" or x < 0)  # the tail is lost in rounding
            case "gamma" | "digamma":
                x = self.snap(x)
                is_whole = isinstance(x, Fraction) and x.denominator == 1
                _need(x > 0 or (name == "gamma" and not is_whole))
                if is_whole and name == "gamma":
                    return self.call("factorial", x - 1)
        return getattr(mp, name)(_real(x)) if x else Fraction(name in ("exp", "cosh", "cos", "erfc"))


def verdict_at(case, point):
    return Judge().verdict(case, point)
