"""Numbers: those that the program returns, with their status, and the spelling of those that it is given."""

import math
import operator
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

# As in the program's text: the most digits that are shown, and the fewest that are shown as one number.
MOST_DIGITS, FEWEST_DIGITS = 12, 5
LONGEST_FRACTION = 24  # in characters


def read_fraction(text: str) -> Fraction:
    """Read p/q. It goes through Decimal, since int refuses more than 4,300 digits."""
    numerator, _, denominator = text.partition("/")
    return Fraction(int(Decimal(numerator)), int(Decimal(denominator or 1)))


def spell_number(value: Any) -> str:
    """Spell a fraction in full, and a float by the shortest decimal that stands for it. Other values are as str."""
    if isinstance(value, Quantity):
        if value.exact is None:
            raise ValueError(f"{value!r} is not a fraction; give float() of it")
        value = value.exact
    if isinstance(value, (int, Fraction)):
        numerator = str(Decimal(int(value.numerator)))
        return numerator if value.denominator == 1 else f"{numerator}/{Decimal(int(value.denominator))}"
    return str(value)


class Quantity:
    """A number, and how sure it is.

    status        "exact", "certified" (a proved interval), "numerical" (floating point) or "estimated" (Monte Carlo)
    value         a float, as is float(q)
    exact         a Fraction, or None if the number is not known to be one
    lower, upper  floats on either side; also as the pair `bounds`
    polynomial    for an exact number that is irrational; it has just one root in `interval`, a pair of Fractions
    raw           the program's JSON, whose other keys, such as an eigenvalue's multiplicity, are attributes too

    <, <=, > and >= compare the bounds, and raise ValueError if those do not decide. For arithmetic, take float(q)
    or q.exact.
    """

    __slots__ = ("raw",)

    def __init__(self, raw: dict[str, Any]) -> None:
        self.raw = raw

    @property
    def status(self) -> str:
        return str(self.raw["status"])

    @property
    def value(self) -> float:
        """The nearest float, or NaN if only a bound is known. For a complex eigenvalue it is the real part."""
        return float(self.raw["value"] if self.raw["value"] is not None else self.raw.get("decimal", math.nan))

    @property
    def exact(self) -> Fraction | None:
        return read_fraction(self.raw["exact"]) if "exact" in self.raw else None

    @property
    def lower(self) -> float:
        return -math.inf if self.raw["lower"] is None else float(self.raw["lower"])

    @property
    def upper(self) -> float:
        return math.inf if self.raw["upper"] is None else float(self.raw["upper"])

    @property
    def bounds(self) -> tuple[float, float]:
        return self.lower, self.upper

    @property
    def polynomial(self) -> str | None:
        return self.raw.get("polynomial")

    @property
    def interval(self) -> tuple[Fraction, ...] | None:
        return tuple(map(read_fraction, self.raw["interval"])) if "interval" in self.raw else None

    def __getattr__(self, name: str) -> Any:
        if name != "raw" and name in self.raw:
            return self.raw[name]
        raise AttributeError(f"this quantity has no {name}")

    def __float__(self) -> float:
        if self.raw.get("imag"):
            raise TypeError(f"{self!r} is not real; take complex() of it")
        return self.value

    def __complex__(self) -> complex:
        return complex(self.value, self.raw.get("imag", 0))

    def __int__(self) -> int:
        exact = self._real_fraction()
        if exact is None or exact.denominator != 1:
            raise ValueError(f"{self!r} is not known to be a whole number")
        return exact.numerator

    def __eq__(self, other: object) -> bool:
        """Compare a fraction with a number. False would mislead about any other quantity, so that is an error."""
        exact = self._real_fraction()
        if isinstance(other, Quantity):
            return self.raw == other.raw
        if not isinstance(other, (int, float, Fraction)):
            return NotImplemented
        if exact is None:
            raise TypeError(f"{self!r} is not a fraction; compare float() of it, or its bounds")
        return exact == other

    def __lt__(self, other: "Quantity | float | Fraction") -> bool:
        return _precedes(self, other, strictly=True)

    def __le__(self, other: "Quantity | float | Fraction") -> bool:
        return _precedes(self, other, strictly=False)

    def __gt__(self, other: "Quantity | float | Fraction") -> bool:
        return _precedes(other, self, strictly=True)

    def __ge__(self, other: "Quantity | float | Fraction") -> bool:
        return _precedes(other, self, strictly=False)

    def __hash__(self) -> int:
        exact = self._real_fraction()
        return hash(self.bounds if exact is None else exact)

    def __bool__(self) -> bool:
        return not self.lower == self.upper == 0 or bool(self.raw.get("imag"))

    def _real_fraction(self) -> Fraction | None:
        return None if self.raw.get("imag") else self.exact

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)

    def __repr__(self) -> str:
        times = self.raw.get("multiplicity", 1)
        text = str(self)
        decimal = f" ≈ {self.value:.6g}" if "/" in text and not self.raw.get("imag") else ""
        return f"{text}{decimal} ({self.status}{f', {times} times' if times > 1 else ''})"

    def __str__(self) -> str:
        imaginary = f" {self.raw['imag']:+.6g}i" if self.raw.get("imag") else ""
        return self._real_text() + imaginary

    def _real_text(self) -> str:
        """Show a short fraction, or the digits to which both bounds round, or else the bounds."""
        if "exact" in self.raw and len(self.raw["exact"]) <= LONGEST_FRACTION:
            return str(self.raw["exact"])
        if self.status == "exact" and "decimal" in self.raw:
            return f"{Decimal(self.raw['decimal']):.{MOST_DIGITS}g}"
        lower = Decimal(self.raw.get("decimal_lower", self.lower))
        upper = Decimal(self.raw.get("decimal_upper", self.upper))
        if self.status == "estimated":
            return f"{self.raw.get('decimal') or format(self.value, '.6g')} {_ends(lower, upper)}"
        for digits in range(MOST_DIGITS, FEWEST_DIGITS - 1, -1):
            rounded = Decimal(f"{lower:.{digits - 1}e}")
            if rounded != Decimal(f"{upper:.{digits - 1}e}"):
                continue
            if abs(rounded) == 1 and max(abs(lower), abs(upper)) < 1:
                # An eigenvalue that is not ±1 must not look as if it were.
                return f"1 - {_ends(1 - upper, 1 - lower)}" if rounded > 0 else f"-1 + {_ends(1 + lower, 1 + upper)}"
            return f"{rounded:g}" if rounded else "0"
        return _ends(lower, upper)


def _enclosure(number: Quantity | float | Fraction) -> tuple[float | Fraction, float | Fraction]:
    if not isinstance(number, Quantity):
        return number, number
    if number.raw.get("imag"):
        raise TypeError(f"{number!r} is not real, so it has no order")
    exact = number.exact
    return number.bounds if exact is None else (exact, exact)


def _precedes(left: Quantity | float | Fraction, right: Quantity | float | Fraction, strictly: bool) -> bool:
    relation = operator.lt if strictly else operator.le
    left_lower, left_upper = _enclosure(left)
    right_lower, right_upper = _enclosure(right)
    surely = bool(relation(left_upper, right_lower))
    possibly = bool(relation(left_lower, right_upper))
    if surely != possibly:
        raise ValueError(f"the bounds do not order {left!r} and {right!r}; a sweep's check may prove their order")
    return surely


def _ends(lower: Decimal, upper: Decimal) -> str:
    """Show an interval, rounded outwards."""
    below = Context(prec=6, rounding=ROUND_FLOOR).normalize(lower)
    above = Context(prec=6, rounding=ROUND_CEILING).normalize(upper)
    return f"[{_plain(below)}, {_plain(above)}]"


def _plain(number: Decimal) -> str:
    return f"{number:f}" if number.is_finite() and 0 <= number.adjusted() < MOST_DIGITS else f"{number:g}"
