"""A model's name as a folder on this machine.

Models load only from folders: there transformers can neither mistake a file that was never fetched
for one that does not exist, nor ask the Hub to convert the weights.
"""

import re
from pathlib import Path, PurePosixPath

from normeval_hf.core.errors import InputError, cause, check_cache
from normeval_hf.core.progress import waiting

_MODULE_FOLDER = re.compile(r"\.|(\w+_)?\d+_\w+")  # the top, or sentence-transformers' 1_Pooling
_SAFE_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors(\.index\.json)?")
_PICKLED_WEIGHTS = re.compile(r"pytorch_model(-\d+-of-\d+)?\.bin(\.index\.json)?")
_SETTINGS = re.compile(
    r".*config.*\.json|(modules|tokenizer|special_tokens_map|added_tokens)\.json"
)
# A tokenizer needs only some of these; `Checkpoint.load_tokenizer` checks that it found enough.
_VOCABULARY = re.compile(r".*(vocab|merges).*\.(txt|json)|.*\.(model|spm|codes|jinja)")


def model_folder(name: str, weights: bool = True) -> Path:
    """A whole cached copy is used as it is, so the network is needed once."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if path.exists():
        raise InputError("it is a file; give the folder that holds the model")
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise InputError("there is no such folder")
    cached, listed = _cached(name)
    wanted = _wanted(listed, weights)
    absent = [file for file in wanted if not (cached and (cached / file).is_file())]
    if cached and listed and not absent:
        return cached
    try:
        with waiting(f"downloading {name}"):
            return _download(name, weights)
    except Exception as error:
        check_cache(error)
        needed = [file for file in absent if not _VOCABULARY.fullmatch(file)]
        if cached and not needed:
            return cached
        state = f"is half-downloaded, without {needed[0]}" if cached else "is not in the cache"
        raise InputError(
            f"it {state}, and the Hub did not give it ({cause(error)}); give a Hub id that this "
            "machine can reach, or a folder that holds the model"
        ) from error


def _cached(name: str) -> tuple[Path | None, list[str]]:
    """The cached folder, and the files of its commit. Not every program caches that list."""
    from huggingface_hub import get_cached_repo_tree, snapshot_download

    folder = None
    try:
        folder = Path(snapshot_download(name, allow_patterns=[], local_files_only=True))
        return folder, [file.path for file in get_cached_repo_tree(name)]
    except Exception:
        return folder, []


def _download(name: str, weights: bool) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download

    return Path(snapshot_download(name, allow_patterns=_wanted(list_repo_files(name), weights)))


def _wanted(files: list[str], weights: bool) -> list[str]:
    """A repository often holds the same weights for several frameworks."""
    paths = [
        path for path in map(PurePosixPath, files) if _MODULE_FOLDER.fullmatch(str(path.parent))
    ]
    with_safe_weights = {path.parent for path in paths if _SAFE_WEIGHTS.fullmatch(path.name)}

    def is_wanted(path: PurePosixPath) -> bool:
        if _SETTINGS.fullmatch(path.name) or _VOCABULARY.fullmatch(path.name):
            return True
        best_format = _SAFE_WEIGHTS if path.parent in with_safe_weights else _PICKLED_WEIGHTS
        return weights and bool(best_format.fullmatch(path.name))

    return [str(path) for path in paths if is_wanted(path)]
