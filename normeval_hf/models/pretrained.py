"""Loading a transformers model whole or not at all, without its chatter."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError, cause
from normeval_hf.models.folder_revision import folder_revision
from normeval_hf.models.snapshot import hub_folder

# transformers' lazy imports, logging level and weight loading are not safe across threads.
_loading = threading.RLock()
LIBRARIES = ("torch", "transformers", "tokenizers", "sentence-transformers")
_BLANK = 10  # a tokenizer that found no vocabulary has a few entries, and says nothing


@contextmanager
def quiet() -> Iterator[None]:
    with _loading, warnings.catch_warnings(action="ignore"):
        from transformers.utils import logging

        level = logging.get_verbosity()
        had_bars = logging.is_progress_bar_enabled()
        logging.set_verbosity(logging.CRITICAL)
        logging.disable_progress_bar()
        try:
            yield
        finally:
            logging.set_verbosity(level)
            if had_bars:
                logging.enable_progress_bar()


@contextmanager
def named_errors(role: str, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise InputError(f"{role} {name!r} cannot be loaded: {cause(error)}.") from error


@contextmanager
def loading(role: str, name: str) -> Iterator[None]:
    with named_errors(role, name), quiet():
        yield


@dataclass(frozen=True)
class Checkpoint:
    role: str  # the option that names it
    name: str  # without a revision
    folder: Path
    revision: str  # the start of a Hub model's commit, or a digest of a folder's files

    @classmethod
    def find(cls, role: str, given: str, weights: bool = True) -> Checkpoint:
        """`given` is a Hub id or a folder. It can end in @revision, as in a signature."""
        with named_errors(role, given):
            name, asked = _name_and_revision(given)
            folder = Path(name).expanduser()
            if not folder.exists():
                folder = hub_folder(name, asked, weights)
                return cls(role, name, folder, folder.name[:8])
            if not folder.is_dir():
                raise InputError("it is a file; give the folder that holds the model")
            revision = folder_revision(folder, weights)
            if asked not in (None, revision):
                raise InputError(
                    f"the files in that folder have the revision {revision}, not {asked}. To use "
                    f"them as they are now, leave out @{asked}"
                )
            return cls(role, name, folder, revision)

    def _load(self, auto_class: str, **settings: Any) -> Any:
        import transformers

        loader = getattr(transformers, auto_class).from_pretrained
        return loader(str(self.folder), trust_remote_code=False, **settings)

    def load_config(self) -> Any:
        with loading(self.role, self.name):
            if not (self.folder / "config.json").is_file():
                raise InputError(f"{self.folder} has no config.json")
            return self._load("AutoConfig")

    def load_tokenizer(self, alone: bool = False) -> Any:
        """With `alone`, the folder need not hold a model."""
        if not alone:
            self.load_config()
        with loading(self.role, self.name):
            try:
                tokenizer = self._load("AutoTokenizer")
            except Exception as error:
                raise InputError(
                    f"its tokenizer files are missing or damaged in {self.folder} ({cause(error)})"
                ) from error
            if len(tokenizer) - len(tokenizer.get_added_vocab()) < _BLANK:
                raise InputError(
                    f"its tokenizer files are missing from {self.folder}; download the model "
                    "again, or save the tokenizer there with tokenizer.save_pretrained"
                )
            return tokenizer

    def load_model(
        self,
        auto_class: str,
        may_lack: Callable[[Any, str], bool] = lambda model, weight: False,
        **settings: Any,
    ) -> Any:
        """transformers fills the weights that a checkpoint lacks at random, and only logs it."""
        with loading(self.role, self.name):
            try:
                model, found = self._load(
                    auto_class, output_loading_info=True, ignore_mismatched_sizes=True, **settings
                )
            except ValueError, MemoryError:  # such as an architecture that lacks this role
                raise
            except Exception as error:
                raise InputError(
                    f"its weights are missing, damaged or half-downloaded in {self.folder} "
                    f"({cause(error)}); download the model again"
                ) from error
            weights = {*found["missing_keys"], *(name for name, *_ in found["mismatched_keys"])}
            if lacking := sorted(weight for weight in weights if not may_lack(model, weight)):
                raise InputError(
                    f"the checkpoint lacks {len(lacking):,} of the weights that "
                    f"{type(model).__name__} uses, such as {lacking[0]}"
                )
            return model


def _name_and_revision(given: str) -> tuple[str, str | None]:
    name, _, revision = given.rpartition("@")
    if not name or not revision or Path(given).expanduser().exists():  # a folder can have an @
        return given, None
    return name, revision


def torch_type(precision: str) -> Any:
    import torch

    return {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}[precision]


def window(tokenizer: Any, config: Any) -> int:
    """The most tokens that the model reads at once."""
    positions = getattr(config, "max_position_embeddings", -1)
    if "roberta" in config.model_type or config.model_type in ("mpnet", "camembert"):
        positions -= 2  # these count positions from after the padding index
    return int(min(tokenizer.model_max_length, positions if positions > 0 else 512))
