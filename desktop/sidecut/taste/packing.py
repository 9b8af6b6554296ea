"""Computed values as JSON and plain arrays, so that reading them back can run no code.

A value is an array, a CSR matrix, a JSON scalar, or a list, tuple, dict or one of this package's dataclasses
of such values. Nothing is rounded: what comes back is equal to what went in.
"""

import dataclasses
import json
import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_SCALARS = frozenset({str, int, float, bool, type(None)})
_PACKAGE = f"{__package__}."
#: Smaller arrays are not worth compacting.
_LARGE = 10_000


def pack(value: object) -> tuple[str, list[NDArray[np.uint8]]]:
    """The layout of `value`, and its arrays' bytes in order. Raises `TypeError` for other kinds."""
    chunks: list[NDArray[np.uint8]] = []

    def plain(array: NDArray[Any]) -> list[Any]:
        if array.dtype.kind not in "biuf":
            raise TypeError(f"An array of {array.dtype} cannot be packed")
        chunks.append(np.ascontiguousarray(array).reshape(-1).view(np.uint8))
        return ["array", array.dtype.str, array.shape]

    def layout(item: Any) -> list[Any]:
        kind = type(item)
        if kind in _SCALARS or (kind is list and _SCALARS.issuperset(map(type, item))):
            return ["json", item]
        if kind is np.ndarray:
            form, *parts = _compacted(item)
            return [form, item.shape, *map(plain, parts)] if form else plain(item)
        if kind is sparse.csr_array:
            item = item.copy()  # SciPy may sort it in place while its bytes wait to be written
            return ["csr", item.shape, *map(plain, (item.data, item.indices, item.indptr))]
        if kind in (list, tuple):
            return [kind.__name__, *map(layout, item)]
        if kind is dict:
            return ["dict", layout(list(item)), layout(list(item.values()))]
        if dataclasses.is_dataclass(item) and kind.__module__.startswith(_PACKAGE):
            fields = {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
            return ["record", kind.__module__, kind.__name__, layout(fields)]
        raise TypeError(f"A {kind.__name__} cannot be packed")

    return json.dumps(layout(value)), chunks


def unpack(layout: str, data: bytes) -> Any:
    """The inverse of `pack`, given the chunks joined. Raises `ValueError` if the two make no sense."""
    offset = 0

    def value(node: list[Any]) -> Any:
        nonlocal offset
        match node:
            case ["json", item]:
                return item
            case ["array", dtype, shape]:
                array = np.frombuffer(data, dtype, math.prod(shape), offset)
                offset += array.nbytes
                return array.reshape(shape).copy()
            case ["rows", _, distinct, places]:
                return value(distinct).take(value(places), axis=0)
            case ["nonzero", shape, places, values]:
                array, where = np.zeros(shape, np.float32), value(places)
                array[where] = value(values)
                return array
            case ["csr", shape, *parts]:
                matrix = sparse.csr_array(tuple(map(value, parts)), tuple(shape))
                matrix.check_format()  # SciPy's compiled code trusts the indices
                return matrix
            case ["list" | "tuple" as kind, *items]:
                return (list if kind == "list" else tuple)(map(value, items))
            case ["dict", keys, values]:
                return dict(zip(value(keys), value(values), strict=True))
            case ["record", module, name, fields] if module.startswith(_PACKAGE):
                record: Any = vars(sys.modules[module])[name]
                if isinstance(record, type) and dataclasses.is_dataclass(record):
                    return record(**value(fields))
        raise ValueError("Unknown layout")

    try:
        return value(json.loads(layout))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("Damaged layout") from error


def _compacted(array: NDArray[Any]) -> tuple[Any, ...]:
    """A smaller form and its parts, if there is one.

    The songs of an artist or a year have equal rows in many views, and most scores of a large library are 0.
    """
    if array.dtype == np.float32 and array.size >= _LARGE:
        bits = np.ascontiguousarray(array).view(np.uint32)
        if array.ndim == 1 and len(places := np.flatnonzero(bits)) < len(array) / 2:
            return "nonzero", places.astype(np.int32), array[places]
        if array.ndim == 2:
            factors = np.random.default_rng(0).integers(2**64, size=array.shape[1], dtype=np.uint64)
            hashes = np.einsum("ij,j->i", bits, factors, dtype=np.uint64)
            _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
            if len(firsts) < 0.8 * len(array):
                return "rows", array[firsts], places.astype(np.int32)
    return ("",)
