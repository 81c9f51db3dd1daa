"""The revision of a model in a folder: a digest of its files.

Sizes and times would not do. Two models of one architecture have the same sizes, and an archive
or a container image can give them the same times.
"""

from functools import lru_cache
from pathlib import Path

import xxhash

from normeval_hf.core.names import fingerprint

# The card, an optimizer's state, and the weights for other frameworks.
_NEVER_LOADED = (".md", ".pt", ".pth", ".h5", ".msgpack", ".onnx", ".ot", ".gguf")
_WEIGHTS = (".safetensors", ".bin")
_BLOCK_BYTES = 1 << 20


def folder_revision(folder: Path, weights: bool) -> str:
    skipped = _NEVER_LOADED if weights else _NEVER_LOADED + _WEIGHTS
    digests = {}
    for file in [*folder.glob("*"), *folder.glob("*_*/*")]:  # also modules such as 1_Pooling
        if file.is_file() and file.suffix not in skipped and not file.name.startswith("."):
            status = file.stat()
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            digests[file.relative_to(folder).as_posix()] = _digest(file.resolve(), stamp)
    return fingerprint(sorted(digests.items()))[:8]


@lru_cache(maxsize=1000)
def _digest(file: Path, stamp: tuple[int, ...]) -> str:
    """A process reads a file once, and again when its `stamp` changes."""
    digest = xxhash.xxh3_64()
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()
