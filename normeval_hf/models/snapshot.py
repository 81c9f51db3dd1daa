"""A Hub model as a folder on this machine.

Models load only from folders: there transformers can neither mistake a file that was never fetched
for one that does not exist, nor ask the Hub to convert the weights.
"""

import json
import re
from pathlib import Path, PurePosixPath

from normeval_hf.core.errors import InputError, cause, check_cache
from normeval_hf.core.progress import waiting

_MODULE_FOLDER = re.compile(r"\.|(\w+_)?\d+_\w+")  # the top, or sentence-transformers' 1_Pooling
# Weights are in one file, or in shards of any name that an index lists.
_SAFE_WEIGHTS = re.compile(r"model\.safetensors(\.index\.json)?")
_PICKLED_WEIGHTS = re.compile(r"pytorch_model\.bin(\.index\.json)?")
_SHORT_COMMIT = re.compile(r"[0-9a-f]{7,39}")
_DAY_SECONDS = 86_400
_LOG_IN = "log in with `hf auth login` or HF_TOKEN"
_SETTINGS = re.compile(
    r".*config.*\.json|(modules|tokenizer|special_tokens_map|added_tokens)\.json"
)
# A tokenizer needs only some of these; `Checkpoint.load_tokenizer` checks that it found enough.
_VOCABULARY = re.compile(r".*(vocab|merges).*\.(txt|json)|.*\.(model|spm|codes|jinja)")


def hub_folder(name: str, revision: str | None, weights: bool) -> Path:
    """A whole cached copy is used as it is, so the network is needed once."""
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise InputError("there is no such folder")
    revision = _cached_commit(name, revision) or revision
    cached, listed = _cached(name, revision)
    wanted = _wanted(listed, weights)
    if cached:
        wanted += _shards(cached, wanted)
    absent = [file for file in wanted if not (cached and (cached / file).is_file())]
    if cached and listed and not absent:
        return cached
    try:
        with waiting(f"downloading {name}"):
            return _download(name, revision, weights)
    except Exception as error:
        check_cache(error)
        needed = [file for file in absent if not _VOCABULARY.fullmatch(file)]
        if cached and not needed:
            return cached
        state = f"is half-downloaded, without {needed[0]}" if cached else "is not in the cache"
        raise InputError(_why_not_downloaded(name, revision, state, error)) from error


def _why_not_downloaded(name: str, revision: str | None, state: str, error: Exception) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.GatedRepoError):
        return f"it is gated. Ask for access at https://huggingface.co/{name}, and {_LOG_IN}"
    if isinstance(error, errors.RevisionNotFoundError):
        return f"the Hub has no revision {revision!r} of it"
    if isinstance(error, errors.RepositoryNotFoundError):
        return (
            "there is no such folder, and the Hub shows no such model. Check the name. If the "
            f"model is private or gated, {_LOG_IN}"
        )
    return (
        f"it {state}, and the Hub did not give it ({cause(error)}); give a Hub id that this "
        "machine can reach, or a folder that holds the model"
    )


def _cached_commit(name: str, revision: str | None) -> str | None:
    """A signature has only the start of a commit, and the cache knows a commit only in full."""
    from huggingface_hub import constants

    if not revision or not _SHORT_COMMIT.fullmatch(revision):
        return None
    snapshots = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    return next((folder.name for folder in snapshots.glob(f"{revision}*")), None)


def _hub_commit(name: str, start: str) -> str | None:
    """The newest commit is tried first, because not every mirror lists a model's history."""
    from huggingface_hub import list_repo_commits, model_info

    newest = model_info(name).sha or ""
    if newest.startswith(start):
        return newest
    history = (commit.commit_id for commit in list_repo_commits(name))
    return next((commit for commit in history if commit.startswith(start)), None)


def _cached(name: str, revision: str | None) -> tuple[Path | None, list[str]]:
    """The cached folder, and the files of its commit. Not every program caches that list."""
    from huggingface_hub import get_cached_repo_tree, snapshot_download

    folder = None
    try:
        folder = Path(
            snapshot_download(name, revision=revision, allow_patterns=[], local_files_only=True)
        )
        return folder, [file.path for file in get_cached_repo_tree(name, revision=revision)]
    except Exception:
        return folder, []


def _download(name: str, revision: str | None, weights: bool) -> Path:
    from huggingface_hub import constants, list_repo_files, snapshot_download

    # Some mirrors' set-ups give a timeout of years, which overflows when a connection is opened.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY_SECONDS)
    if revision and _SHORT_COMMIT.fullmatch(revision):
        revision = _hub_commit(name, revision) or revision
    wanted = _wanted(list_repo_files(name, revision=revision), weights)
    folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
    if shards := _shards(folder, wanted):
        snapshot_download(name, revision=folder.name, allow_patterns=shards)
    return folder


def _shards(folder: Path, files: list[str]) -> list[str]:
    """Those that are named by the indexes among `files`, if these are in the folder yet."""
    shards = set()
    for file in files:
        if file.endswith(".index.json") and (folder / file).is_file():
            weight_map = json.loads((folder / file).read_bytes())["weight_map"]
            shards |= {str(PurePosixPath(file).parent / shard) for shard in weight_map.values()}
    return sorted(shards)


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
