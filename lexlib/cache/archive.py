"""Models on disk, without pickle: a zip of NumPy arrays and one JSON manifest."""

import dataclasses
import importlib
import io
import json
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from lexlib.cache import locations, store
from lexlib.errors import InputError

FORMAT = 1
T = TypeVar("T")
_PLAIN = (str, int, float, bool, type(None))
_SPARSE = ("csr_array", "csc_array", "csr_matrix", "csc_matrix")


def encode(value: Any, arrays: list[np.ndarray], hook: Callable[[Any], Any] | None = None) -> Any:
    """A value as JSON data, with its arrays moved into `arrays`. `hook` may replace any part."""

    def part(inner: Any) -> Any:
        return encode(inner, arrays, hook)

    value = hook(value) if hook else value
    if type(value) in _PLAIN:
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list):
        return [v if type(v) in _PLAIN else part(v) for v in value]
    if isinstance(value, tuple):
        return {"tuple": part(list(value))}
    if isinstance(value, range):
        return {"range": [value.start, value.stop, value.step]}
    if isinstance(value, set | frozenset):
        return {"set": part(sorted(value))}
    if isinstance(value, dict):
        return {"dict": [part(list(value)), part(list(value.values()))]}
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            return {"objects": [part(value.ravel().tolist()), list(value.shape)]}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if type(value).__name__ in _SPARSE:
        parts = (value.data, value.indices, value.indptr)
        return {"sparse": part([type(value).__name__, parts, value.shape])}
    if isinstance(value, pd.DataFrame):
        columns = [_column(column) for _, column in value.items()]
        return {"table": part([list(value.columns), columns, _index(value.index)])}
    if isinstance(value, pd.Series):
        return {"series": part([value.name, _column(value), _index(value.index)])}
    if dataclasses.is_dataclass(value) and type(value).__module__.startswith("lexlib."):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return {"record": part([_public_name(type(value)), fields])}
    raise TypeError(f"a {type(value).__name__} cannot be stored")


def _column(column: pd.Series | pd.Index) -> tuple[str, Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = column.array
        return "category", (labels.codes, _column(labels.categories), labels.ordered)
    if isinstance(column.dtype, np.dtype):
        return str(column.dtype), column.to_numpy()
    return str(column.dtype), column.to_numpy(object, na_value=None)


def _index(index: pd.Index) -> Any:
    if isinstance(index, pd.RangeIndex) and index.name is None:
        return range(index.start, index.stop, index.step)
    return [(name, _column(index.get_level_values(i))) for i, name in enumerate(index.names)]


def _public_name(kind: type) -> str:
    """A class by the outermost module that exports it, so that it may move within its package."""
    parts = kind.__module__.split(".")
    homes = (".".join(parts[:n]) for n in range(2, len(parts) + 1))
    home = next(h for h in homes if getattr(sys.modules[h], kind.__name__, None) is kind)
    return f"{home}:{kind.__name__}"


def _decode(node: Any, file: zipfile.ZipFile) -> Any:
    if isinstance(node, list):
        return [v if type(v) in _PLAIN else _decode(v, file) for v in node]
    if not isinstance(node, dict):
        return node
    ((tag, body),) = node.items()
    match tag, _decode(body, file):
        case "array", number:
            with file.open(f"{number}.npy") as member:
                array = np.lib.format.read_array(member, allow_pickle=False)
                if member.read(1):  # zipfile checks a member only on reaching its end
                    raise ValueError("an array is longer than its header says")
                return array
        case "tuple", items:
            return tuple(items)
        case "range", bounds:
            return range(*bounds)
        case "set", items:
            return frozenset(items)
        case "dict", [keys, values]:
            return dict(zip(keys, values, strict=True))
        case "objects", [items, shape]:
            return np.fromiter(items, object, len(items)).reshape(shape)
        case "sparse", [kind, parts, shape] if kind in _SPARSE:
            return getattr(sparse, kind)(parts, shape=shape)
        case "table", [names, columns, index]:
            series = {name: _series(*column) for name, column in zip(names, columns, strict=True)}
            rows = _rows(index)
            return pd.DataFrame(series, index=range(len(rows))).set_axis(rows)
        case "series", [name, column, index]:
            return _series(*column).rename(name).set_axis(_rows(index))
        case "record", [name, fields] if name.startswith("lexlib."):
            home, _, title = name.partition(":")
            kind = getattr(importlib.import_module(home), title, None)
            if isinstance(kind, type) and dataclasses.is_dataclass(kind):
                return kind(**fields)
    raise ValueError(f"unknown entry {tag!r}")


def _series(dtype: str, values: Any) -> pd.Series:
    if dtype == "category":
        codes, categories, ordered = values
        return pd.Series(pd.Categorical.from_codes(codes, _series(*categories), ordered))
    return pd.Series(values, dtype=dtype)


def _rows(index: Any) -> pd.Index:
    if isinstance(index, range):
        return pd.RangeIndex.from_range(index)
    levels = [pd.Index(_series(*column), name=name) for name, column in index]
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)


def _write(value: Any, target: Path | io.BytesIO) -> None:
    arrays: list[np.ndarray] = []
    manifest = json.dumps({"format": FORMAT, "value": encode(value, arrays)})
    with zipfile.ZipFile(target, "w") as file:
        file.writestr(zipfile.ZipInfo("manifest.json"), manifest, zipfile.ZIP_DEFLATED, 1)
        for number, array in enumerate(arrays):
            with file.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def save(value: Any, path: locations.PathLike) -> None:
    """Write a lexlib dataclass, array, table or container of them. The file appears whole."""
    with store.whole(Path(path).expanduser()) as draft:
        _write(value, draft)


def copy(value: T) -> T:
    """A value as it would be after `save` and `load`."""
    _write(value, memory := io.BytesIO())
    with zipfile.ZipFile(memory) as file:
        return _decode(json.loads(file.read("manifest.json"))["value"], file)


def load(path: locations.PathLike, kind: type[T]) -> T:
    """Read what `save` wrote, which must be a `kind`."""
    source = locations.locate(path)
    try:
        with zipfile.ZipFile(source) as file:
            manifest = json.loads(file.read("manifest.json"))
            newer = manifest["format"] > FORMAT
            value = None if newer else _decode(manifest["value"], file)
    except Exception as error:  # zipfile, zlib and NumPy each fail in several ways
        raise InputError(f"{path}: not a model that lexlib saved, or damaged ({error})") from error
    if newer:
        raise InputError(f"{path}: saved by a later lexlib; upgrade to open it")
    if not isinstance(value, kind):
        raise InputError(f"{path}: holds a {type(value).__name__}, not a {kind.__name__}")
    return value
