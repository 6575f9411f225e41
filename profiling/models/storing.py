"""An estimator in a zip archive: plain values as JSON, and arrays in NumPy's own format."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from scipy import sparse

from .calibration import at_any_length
from .estimator import Estimator

_STATE = "estimator.json"


class ForeignObject(Exception):
    """The file asks for something that its kind of model never holds."""


def write_estimator(archive: ZipFile, estimator: Estimator) -> None:
    """Lists and plain values stay as they are; anything else is `{its kind: its content}`."""

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = f"arrays/{len(archive.namelist())}.npy"
            with archive.open(name, "w", force_zip64=True) as file:
                np.save(file, value, allow_pickle=False)
            return {"array": name}
        if sparse.issparse(value):
            return {"sparse": encode([value.data, value.indices, value.indptr, list(value.shape)])}
        if isinstance(value, Estimator):
            return {"estimator": encode(vars(value))}
        if isinstance(value, dict):
            return {"dict": {key: encode(item) for key, item in value.items()}}
        if isinstance(value, tuple):
            return {"tuple": encode(list(value))}
        if isinstance(value, list):
            return [encode(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    archive.writestr(_STATE, json.dumps(encode(estimator)))


def read_estimator(archive: ZipFile, kind: type[Estimator]) -> Estimator:
    """It builds only `kind`, and the classifier inside that: the file names no class."""

    def decode(value: Any, expected: type[Estimator] | None) -> Any:
        match value:
            case list():
                return [decode(item, expected) for item in value]
            case {"array": name}:
                with archive.open(name) as file:
                    return np.lib.format.read_array(file, allow_pickle=False)
            case {"sparse": parts}:
                *arrays, shape = decode(parts, None)
                matrix = sparse.csr_array(tuple(arrays), tuple(shape))
                matrix.check_format()
                return matrix
            case {"estimator": state} if expected:
                return _restored(expected, decode(state, getattr(expected, "classifier", None)))
            case {"dict": items}:
                return {key: decode(item, expected) for key, item in items.items()}
            case {"tuple": items}:
                return tuple(decode(items, expected))
            case dict():
                raise ForeignObject
        return value

    estimator = decode(json.loads(archive.read(_STATE)), kind)
    if not isinstance(estimator, kind):
        raise TypeError("it holds no estimator")
    return estimator


def read_first_format(path: Path | str, kind: type[Estimator]) -> Estimator:
    """Format 1 was a skops archive. Its models were calibrated once, for any length of text."""
    import skops.io
    from skops.io.exceptions import UntrustedTypesFoundException

    try:
        # Beyond skops's own list of inert types, only these may be built.
        old = skops.io.load(path, trusted=[kind, sparse.csr_array, sparse.csr_matrix])
    except UntrustedTypesFoundException:
        raise ForeignObject from None
    if not isinstance(old, kind):
        raise TypeError("its card describes another model")
    state = {name: value for name, value in vars(old).items() if not name.startswith("_")}
    state["calibration_"] = at_any_length(*state["calibration_"])
    if "ridge_" in state:
        offsets = state.pop("offsets_") - state["lean_"]
        state |= {"combination_": at_any_length(state.pop("slopes_"), offsets), "window_": 0}
    return _restored(kind, state)


def _restored(kind: type[Any], state: dict[str, Any]) -> Estimator:
    estimator: Estimator = kind()
    settings = estimator.get_params()
    if any(name.startswith("_") or not (name in settings or name.endswith("_")) for name in state):
        raise ForeignObject
    vars(estimator).update(state)
    return estimator
