"""The device that PyTorch works on, and the precision that is fast there."""

import os
from collections.abc import Callable

import numpy as np
import torch

from kbgraph.arrays import Array
from kbgraph.errors import BadInput


def choose_device(name: str) -> torch.device:
    available: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if name == "auto":
        return torch.device(next(kind for kind, exists in available.items() if exists()))
    if name not in available:
        raise BadInput(f"There is no device {name!r}. Choose auto, cpu, cuda or mps.")
    if not available[name]():
        raise BadInput(f"PyTorch finds no {name} device on this machine. Use --device cpu.")
    return torch.device(name)


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it natively: elsewhere it is slower than float32."""
    if os.environ.get("KBGRAPH_PRECISION") == "float32":
        native = False
    elif device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def tensor(array: Array, device: torch.device) -> torch.Tensor:
    """The array on the device, in the types that PyTorch indexes and learns with."""
    dtype = torch.long if array.dtype.kind in "iu" else torch.float32
    return torch.tensor(np.ascontiguousarray(array), dtype=dtype, device=device)
