"""The device that a model runs on."""

import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import DeviceFailed, InputError, cause
from normeval_hf.core.messages import Remedy
from normeval_hf.core.options import Options

_USE_CPU = Remedy("To run without a GPU, give {option}.", "device", "cpu")
# `apply` and `Normalizer` have no option for the device.
_HIDE_CARDS = "The environment variable CUDA_VISIBLE_DEVICES=-1 also keeps a run off the GPU."


def pick_device(name: str | None) -> Any:
    import torch

    if name is None:
        device = _automatic_device()
        with device_errors(device):
            _try_out(device)
        return device
    try:
        return torch.zeros(1, device=name).device
    except Exception as error:
        raise InputError(f"device {name!r} is not available ({cause(error)}).") from error


def _automatic_device() -> Any:
    import torch

    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _try_out(device: Any) -> None:
    """torch calls a card available even if this build of torch has no code for it."""
    import torch

    torch.ones(2, device=device).sum().item()


@contextmanager
def device_errors(device: Any) -> Iterator[None]:
    """Around work on a device. A GPU's failure, such as a lack of memory, gets its remedy."""
    try:
        yield
    except (RuntimeError, AssertionError) as error:  # the two kinds that torch raises
        if device.type == "cpu":
            raise
        remedies: list[str | Remedy] = [_USE_CPU]
        if device.type == "cuda":
            remedies.append(_HIDE_CARDS)
        raise DeviceFailed(f"The GPU ({device}) failed: {cause(error)}.", *remedies) from error


def device_name(options: Options) -> str:
    """For the signature and the cache. A rerun gets it without torch, which is slow to import."""
    if options.device:
        return options.device
    cache = Cache(options.cache, "device", packages=("torch",))
    machine = _machine()
    remembered = cache.read([machine]).get(machine)
    if remembered and "torch" not in sys.modules:
        return remembered.decode()
    name = str(_automatic_device())
    cache.write({machine: name.encode()})
    return name


def cluster_device_name(options: Options) -> str:
    """For work that goes to a cluster if there is one. There each worker chooses for itself."""
    if options.scheduler and not options.device:
        return "automatic"
    return device_name(options)


def _machine() -> str:
    """What the automatic choice depends on. Several machines can share a cache."""
    cards = sorted(card.name for card in Path("/dev").glob("nvidia[0-9]*"))
    visible = sorted(item for item in os.environ.items() if item[0].endswith("_VISIBLE_DEVICES"))
    return ascii([platform.node(), cards, visible])
