"""Dataclasses of arrays in one safetensors file, with JSON for the rest.

The classes come from the reader's type hints and never from the file, so a file cannot run code.
"""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load as load_bytes
from safetensors.torch import load_file, save_file

from kbgraph.atomic import replacing

Stored = TypeVar("Stored")


def save(path: Path, value: object, header: dict[str, Any]) -> None:
    tensors: dict[str, torch.Tensor] = {}

    keys: dict[int, str] = {}  # so that an array which is in two places is stored once

    def kept(tag: str, part: object, tensor: torch.Tensor) -> dict[str, str]:
        key = keys.setdefault(id(part), str(len(keys)))
        tensors[key] = tensor
        return {tag: key}

    def packed(part: Any) -> Any:
        if isinstance(part, torch.Tensor):
            return kept(
                "$tensor", part, part.detach().cpu().clone(memory_format=torch.contiguous_format)
            )
        if isinstance(part, np.ndarray):
            return kept("$array", part, torch.from_numpy(part.copy()))
        if isinstance(part, pd.Index | np.generic):
            return part.tolist()
        return {field.name: getattr(part, field.name) for field in fields(part)}

    # A tensor holds the JSON, since a vocabulary can outgrow a safetensors header.
    text = json.dumps(value, default=packed).encode()
    tensors["json"] = torch.frombuffer(bytearray(text), dtype=torch.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        try:
            save_file(tensors, draft, {"kbgraph": json.dumps(header)})
        except SafetensorError as error:  # a full disk, say
            raise OSError(f"Could not write {path}: {error}") from error


def load(source: Path | bytes, kind: type[Stored], device: torch.device) -> Stored:
    """A file is mapped, and so read only as far as it is used."""
    tensors = load_file(source) if isinstance(source, Path) else load_bytes(source)

    def unpacked(hint: Any, part: Any) -> Any:
        match part:
            case None:
                return None
            case {"$tensor": key}:
                return tensors[key].to(device)
            case {"$array": key}:
                return tensors[key].numpy()
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is UnionType:  # only `X | None` is stored
            return unpacked(arguments[0], part)
        if origin is dict:
            return {key: unpacked(arguments[1], item) for key, item in part.items()}
        if origin is list:
            return [unpacked(arguments[0], item) for item in part]
        if hint is pd.Index:
            return pd.Index(part, dtype="str")
        if isinstance(hint, type) and is_dataclass(hint):
            hints = get_type_hints(hint)
            return hint(**{name: unpacked(hints[name], item) for name, item in part.items()})
        if isinstance(hint, type) and hasattr(hint, "_fields"):  # JSON made a list of the tuple
            return hint(*map(unpacked, get_type_hints(hint).values(), part))
        return part

    value: Stored = unpacked(kind, json.loads(tensors["json"].numpy().tobytes()))
    return value
