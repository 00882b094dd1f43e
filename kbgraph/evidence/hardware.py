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
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name not in available:
        raise BadInput(f"There is no device {name!r}. Choose auto, cpu, cuda or mps.")
    if not available[name]():
        raise BadInput(f"PyTorch finds no {name} device on this machine. Use --device cpu.")
    if name == "mps":  # not safe from several threads, which is why auto passes it over
        torch.set_num_threads(1)
    # With its number, since each thread has a current GPU of its own.
    return torch.device(name, torch.cuda.current_device()) if name == "cuda" else torch.device(name)


def scores_at_once(device: torch.device) -> int:
    """On a processor, few enough to stay in its cache. On a GPU, a share of its memory."""
    if device.type != "cuda":
        return 1 << 22
    memory: int = torch.cuda.get_device_properties(device).total_memory
    return memory // (32 * (os.cpu_count() or 1))  # several floats a score, for every thread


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
