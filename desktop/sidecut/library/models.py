"""Fitted models, stored as plain arrays. The one in service stays until its successor is ready."""

import io
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sidecut.library.database import Library

Arrays = dict[str, NDArray[Any]]


class Model(NamedTuple):
    id: int
    version: str
    basis: int  # how much it was fitted on, in its own unit, to tell when it has been outgrown


def serving(library: Library, name: str) -> Model | None:
    sql = "SELECT id, version, basis FROM models WHERE name = ? AND ready ORDER BY id DESC LIMIT 1"
    return next(map(Model._make, library.read(sql, [name])), None)


def arrays(library: Library, model: Model) -> Arrays:
    blob = library.value("SELECT arrays FROM models WHERE id = ?", [model.id])
    with np.load(io.BytesIO(blob), allow_pickle=False) as stored:
        return dict(stored)


def stage(library: Library, name: str, fitted: Mapping[str, Any], *, version: str, basis: int) -> Model:
    """Store a model without putting it into service."""
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **fitted)
    with library.writing() as db:
        db.execute(
            "INSERT INTO models (name, version, basis, arrays) VALUES (?, ?, ?, ?)",
            [name, version, basis, buffer.getvalue()],
        )
        return Model(library.value("SELECT last_insert_rowid()"), version, basis)


def serve(library: Library, name: str, model: Model) -> None:
    with library.writing("models") as db:
        db.execute("UPDATE models SET ready = 1 WHERE id = ?", [model.id])
        db.execute("DELETE FROM models WHERE name = ? AND id < ?", [name, model.id])
