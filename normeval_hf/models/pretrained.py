"""Loading a transformers model without its chatter, onto the right device."""

import hashlib
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from normeval_hf.errors import InputError, cause

# transformers' lazy imports, logging level and weight loading are not safe across threads.
_loading = threading.RLock()


@contextmanager
def quiet() -> Iterator[None]:
    with _loading, warnings.catch_warnings(action="ignore"):
        from transformers.utils import logging

        level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
        logging.set_verbosity(logging.CRITICAL)
        logging.disable_progress_bar()
        try:
            yield
        finally:
            logging.set_verbosity(level)
            if bars:
                logging.enable_progress_bar()


def load(auto_class: str, name: str, role: str, **settings: Any) -> Any:
    """A tokenizer or model. A cached copy is used as it is, so no network is needed twice."""
    with quiet():
        import transformers

        loader = getattr(transformers, auto_class).from_pretrained
        try:
            try:
                return loader(name, local_files_only=True, trust_remote_code=False, **settings)
            except (OSError, ValueError):
                if Path(name).exists():
                    raise
                return loader(name, trust_remote_code=False, **settings)
        except Exception as error:
            raise InputError(
                f"{role} {name!r} could not be loaded ({cause(error)}). "
                "Give a Hub id that this machine can reach, or a folder that holds the model."
            ) from error


def revision(name: str) -> str | None:
    """The commit of a Hub model's cached copy, or a digest of a folder's files' sizes and times."""
    if Path(name).is_dir():
        files = sorted(
            (f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in Path(name).iterdir()
        )
        return hashlib.sha256(repr(files).encode()).hexdigest()[:8]
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    return Path(config).parent.name[:8] if isinstance(config, str) else None


def pick_device(name: str | None) -> Any:
    import torch

    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.zeros(1, device=name).device
    except Exception as error:
        raise InputError(f"device {name!r} is not available ({cause(error)}).") from error


def window(tokenizer: Any, config: Any) -> int:
    """The most tokens that the model reads at once."""
    positions = getattr(config, "max_position_embeddings", 512)
    if "roberta" in config.model_type or config.model_type in ("mpnet", "camembert"):
        positions -= 2  # these count positions from after the padding index
    return int(min(tokenizer.model_max_length, positions))
