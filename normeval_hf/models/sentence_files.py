"""What a sentence-transformers model declares in files that transformers never reads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from normeval_hf.core.errors import InputError


@dataclass(frozen=True)
class SentenceLayout:
    transformer: Path | None  # its folder; a model of static embeddings has none
    window: int | None
    mean_only: bool  # nothing but mean pooling, so the library need not be imported to run it


def read_layout(folder: Path) -> SentenceLayout:
    if not (folder / "modules.json").is_file():
        return SentenceLayout(folder, window=None, mean_only=True)
    modules = _read(folder / "modules.json")
    for module in modules:
        if not module["type"].startswith("sentence_transformers."):
            raise InputError(f"its module {module['type']} is its own code; give it as an object")
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    homes = {kind: folder / module["path"] for kind, module in zip(kinds, modules, strict=True)}
    for kind in homes.keys() & {"Pooling", "Dense"}:
        if not (homes[kind] / "config.json").is_file():
            raise InputError(f"it is half-downloaded, without {homes[kind] / 'config.json'}")
    if kinds[0] != "Transformer":
        return SentenceLayout(transformer=None, window=None, mean_only=False)
    settings = _read(homes["Transformer"] / "sentence_bert_config.json")
    model_settings = _read(folder / "config_sentence_transformers.json")
    mean_only = (
        kinds[1:] in (["Pooling"], ["Pooling", "Normalize"])
        and _switched_on(settings) == {"max_seq_length"}
        and _pools_by_mean(homes["Pooling"])
        and _switched_on(model_settings).isdisjoint({"default_prompt_name", "truncate_dim"})
    )
    return SentenceLayout(homes["Transformer"], settings.get("max_seq_length"), mean_only)


def _pools_by_mean(pooling_folder: Path) -> bool:
    settings = _switched_on(_read(pooling_folder / "config.json")) - {"include_prompt"}
    return settings == {"word_embedding_dimension", "pooling_mode_mean_tokens"}


def _read(path: Path) -> Any:
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


def _switched_on(settings: dict[str, Any]) -> set[str]:
    return {name for name, value in settings.items() if value}
