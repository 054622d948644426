"""The values of a formula's variables: columns, transforms of them, and factors."""

import difflib
import inspect
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import interpolate

from lexlib.errors import InputError
from lexlib.stats.syntax import Node

Value = Any  # an array of floats with a row an observation, a Categorical, or a constant

_LONG = 1e15
_CONSTANTS = {"TRUE": True, "T": True, "FALSE": False, "F": False, "pi": np.pi}
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": lambda a, b=0.0: a + b,
    "-": lambda a, b=None: -a if b is None else a - b,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "log": lambda x, base=np.e: np.log(x) / np.log(base),
    "log2": lambda x: np.log2(x),
    "log10": lambda x: np.log10(x),
    "log1p": lambda x: np.log1p(x),
    "exp": lambda x: np.exp(x),
    "sqrt": lambda x: np.sqrt(x),
    "abs": lambda x: np.abs(x),
}
_TESTS: dict[str, Callable[..., Any]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "&": np.logical_and,
    "|": np.logical_or,
}


def as_factor(values: Any) -> pd.Categorical:
    """A factor: with its own order of levels if it has one, or else sorted as R sorts."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return pd.Categorical(values).copy()
    codes, levels = pd.factorize(np.asarray(values))
    if pd.api.types.infer_dtype(levels) in ("string", "mixed", "mixed-integer"):
        keys = [_collation(str(level)) for level in levels.tolist()]
        order = np.array(sorted(range(len(keys)), key=keys.__getitem__), int)
    else:
        order = np.argsort(levels)
    return pd.Categorical.from_codes(np.append(np.argsort(order), -1)[codes], levels[order])


def _collation(text: str) -> tuple[str, str]:
    """Dictionary order: accents and case only break ties, and lower case comes first."""
    if text.isascii():
        return text.lower().replace("_", "\x1f"), text.swapcase()
    split = unicodedata.normalize("NFD", text)
    plain = "".join(c for c in split if not unicodedata.combining(c))
    return plain.casefold().replace("_", "\x1f"), split.swapcase()


def listed(names: str | Iterable[str] | None) -> list[str]:
    """No name, one or several, as a list."""
    return [names] if isinstance(names, str) else [] if names is None else list(names)


def level_name(level: Any) -> str:
    """A factor's level as R prints it."""
    if isinstance(level, bool | np.bool_):
        return str(level).upper()
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def column(table: pd.DataFrame, name: str) -> Value:
    """A column as floats or, if it is not numeric, as a factor. So are ids too long for floats."""
    if name not in table.columns:
        names = [str(other) for other in table.columns]
        close = [other for other in names if other.casefold().strip() == name.casefold()]
        close += difflib.get_close_matches(name, names, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"it has {', '.join(names[:20])}"
        raise InputError(f"the table has no column {name!r}; {hint}")
    values = table[name]
    if values.ndim > 1:
        raise InputError(f"the table has more than one column called {name!r}")
    if values.dtype.kind in "mMc":
        raise InputError(f"{name} holds {values.dtype} values; convert it to numbers or text")
    numeric = ("integer", "floating", "mixed-integer-float", "decimal")
    if values.dtype.kind in "fiu" or pd.api.types.infer_dtype(values) in numeric:
        floats = values.to_numpy(dtype=float, na_value=np.nan, copy=True)
        if (np.abs(floats) >= _LONG).any() and pd.api.types.infer_dtype(values) == "integer":
            return pd.Categorical(values.astype(object))
        return floats
    return as_factor(values)


def is_long(value: Value) -> bool:
    """Whether a factor holds integers that `column` could not turn into floats exactly."""
    levels = value.categories if isinstance(value, pd.Categorical) else []
    return pd.api.types.infer_dtype(levels) == "integer" and max(map(abs, levels)) >= _LONG


def numbers(value: Value, node: Node) -> Value:
    """A value as floats. True and false count as 1 and 0; other factors are refused."""
    if isinstance(value, str):
        raise InputError(f"{node} needs numbers, not text")
    if not isinstance(value, pd.Categorical):
        return value
    logical = pd.api.types.infer_dtype(value.categories) == "boolean"
    if len(value.categories) and not logical and not is_long(value):
        words = value.categories[np.isnan(pd.to_numeric(value.categories, errors="coerce"))]
        example = (words if len(words) else value.categories).tolist()[0]
        raise InputError(f"{node} needs numbers, but has text or categories such as {example!r}")
    return np.append(value.categories.to_numpy(float), np.nan)[value.codes]


class Variables:
    """Evaluates variables on a table.

    `learnt` holds what ``scale``, ``poly`` and ``mean`` took from the table that was fitted. Pass
    it on, and a new table is transformed in the same way.
    """

    def __init__(self, table: pd.DataFrame, learnt: dict[Node, Any] | None = None) -> None:
        self.table = table
        self.learnt = {} if learnt is None else learnt
        self.columns: dict[str, Value] = {}

    def __call__(self, node: Node) -> Value:
        """A variable's value in each row."""
        with np.errstate(all="ignore"):
            value = self._value(node)
        if np.ndim(value) == 0:
            raise InputError(f"{node} is a constant, not a column of the table")
        return value

    def _value(self, node: Node) -> Value:
        if node.kind in ("number", "text"):
            return float(node.value) if node.kind == "number" else node.value
        if node.kind == "name":
            if node.value in _CONSTANTS and node.value not in self.table.columns:
                return _CONSTANTS[node.value]
            if node.value not in self.columns:
                self.columns[node.value] = column(self.table, node.value)
            return self.columns[node.value]
        name = node.value if node.kind == "call" else node.kind
        function = _ARITHMETIC.get(name) or _FUNCTIONS.get(name)
        if function is None and name not in _TESTS:
            known = ", ".join(key for key in (*_FUNCTIONS, *_ARITHMETIC) if key[0].isalpha())
            raise InputError(f"cannot compute {node}: make it a column, or use one of {known}")
        args = [self._value(arg) for arg in node.args if arg.kind != "keyword"]
        named = {a.value: self._value(a.args[0]) for a in node.args if a.kind == "keyword"}
        if function is None:
            return _test(node, *args)
        if name in _ARITHMETIC:
            args = [numbers(arg, node) for arg in args]
            named = {key: numbers(value, node) for key, value in named.items()}
            if any(np.ndim(arg) > 1 for arg in args):
                raise InputError(f"{node}: poly() and ns() cannot be part of a calculation")
        else:
            args = [self.learnt, node, *args]
        if node.kind == "call":
            named.pop("na.rm", None)  # missing values are always left out
            try:
                inspect.signature(function).bind(*args, **named)
            except TypeError as error:
                raise InputError(f"{node}: {error}") from None
        return function(*args, **named)


def _test(node: Node, left: Value, right: Value) -> Value:
    sides = [np.asarray(side, object) for side in (left, right)]
    if node.kind not in ("==", "!="):
        sides = [np.asarray(numbers(side, node)) for side in (left, right)]
    missing = pd.isna(sides[0]) | pd.isna(sides[1])
    codes = np.where(missing, -1, _TESTS[node.kind](*sides))
    return pd.Categorical.from_codes(codes, [False, True]) if codes.ndim else bool(codes)


def _vector(x: Value, node: Node) -> np.ndarray:
    x = numbers(x, node)
    if np.ndim(x) != 1:
        raise InputError(f"{node} needs one column of numbers")
    return x


def _known(x: np.ndarray, node: Node) -> np.ndarray:
    x = x[np.isfinite(x)]
    if len(x) < 2:
        raise InputError(f"{node} has fewer than two values")
    return x


def _setting(value: Value, node: Node) -> Any:
    if not isinstance(value, bool | float):
        raise InputError(f"{node}: after the column come only numbers, TRUE or FALSE")
    return value


def _scale(learnt: dict, node: Node, x: Value, center: Any = True, scale: Any = True) -> Value:
    x = _vector(x, node)
    if node not in learnt:
        known = _known(x, node)
        shift = known.mean() if _setting(center, node) is True else float(center)
        spread = np.sqrt(((known - shift) ** 2).sum() / (len(known) - 1))
        if scale is True and spread <= 1e-14 * abs(shift):
            raise InputError(f"cannot compute {node}: the values are all the same")
        learnt[node] = shift, spread if _setting(scale, node) is True else scale or 1.0
    shift, spread = learnt[node]
    return (x - shift) / spread


def _poly(learnt: dict, node: Node, x: Value, degree: Any = 1.0, *, raw: Any = False) -> Value:
    """Orthonormal polynomials, by their three-term recurrence."""
    x = _vector(x, node)
    fitting = node not in learnt
    if fitting:
        distinct = len(np.unique(_known(x, node)))
        if _setting(degree, node) % 1 or not 1 <= degree < min(distinct, 26):
            most = min(distinct, 26) - 1
            raise InputError(f"{node}: with {distinct} distinct values, the top degree is {most}")
        learnt[node] = [(0.0, 1.0, np.isfinite(x).sum() ** 0.5)]
    if _setting(raw, node):
        return x[:, None] ** np.arange(1, degree + 1)
    steps, known = learnt[node], np.isfinite(x)
    basis = [np.zeros(len(x)), np.full(len(x), 1 / steps[0][2])]
    for order in range(1, int(degree) + 1):
        if fitting:
            centre, previous = (x * basis[-1] ** 2)[known].sum(), steps[-1][2]
            norm = np.linalg.norm(((x - centre) * basis[-1] - previous * basis[-2])[known])
            steps.append((centre, previous, norm))
        centre, previous, norm = steps[order]
        basis.append(((x - centre) * basis[-1] - previous * basis[-2]) / norm)
    return np.column_stack(basis[2:])


def _ns(learnt: dict, node: Node, x: Value, df: Any = 3.0) -> Value:
    """R's natural cubic spline, with knots at quantiles. Knots that coincide count once."""
    x = _vector(x, node)
    if node not in learnt:
        if _setting(df, node) % 1 or not 1 <= df <= 50:
            raise InputError(f"{node}: the degrees of freedom must be a whole number from 1 to 50")
        learnt[node] = np.unique(np.quantile(_known(x, node), np.linspace(0, 1, int(df) + 1)))
    knots = learnt[node]
    if len(knots) < 2:
        return x
    basis = interpolate.BSpline(np.pad(knots, 3, "edge"), np.eye(len(knots) + 2)[:, 1:], 3)
    straight = np.linalg.qr(basis(knots[[0, -1]], 2).T, "complete")[0][:, 2:]
    inside = x.clip(knots[0], knots[-1])
    return (basis(inside) + (x - inside)[:, None] * basis(inside, 1)) @ straight


def _factor(learnt: dict, node: Node, x: Value) -> Value:
    return x if isinstance(x, pd.Categorical) else as_factor(_vector(x, node))


def _relevel(learnt: dict, node: Node, x: Value, ref: Any) -> Value:
    factor = _factor(learnt, node, x)
    levels = list(factor.categories)
    if node not in learnt:
        names = [level_name(level) for level in levels]
        if not isinstance(ref, str) or ref not in names:
            raise InputError(f"{node}: name a level, in quotes: {', '.join(names[:20])}")
        learnt[node] = levels[names.index(ref)]
    return factor.reorder_categories(sorted(levels, key=lambda level: level != learnt[node]))


def _statistic(compute: Callable[[np.ndarray], Any]) -> Callable[..., Value]:
    def remembered(learnt: dict, node: Node, x: Value) -> Value:
        if node not in learnt:
            learnt[node] = compute(_known(_vector(x, node), node))
        return learnt[node]

    return remembered


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "(": lambda learnt, node, x: x,
    "I": lambda learnt, node, x: x,
    "scale": _scale,
    "poly": _poly,
    "ns": _ns,
    "factor": _factor,
    "as.factor": _factor,
    "ordered": lambda learnt, node, x: _factor(learnt, node, x).as_ordered(),
    "relevel": _relevel,
    "cbind": lambda learnt, node, a, b: np.column_stack([_vector(a, node), _vector(b, node)]),
    "mean": _statistic(np.mean),
    "sd": _statistic(lambda x: x.std(ddof=1)),
}
