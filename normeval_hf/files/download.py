"""Fetching a corpus's files into a cache that never holds a bad one."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

from normeval_hf import __version__
from normeval_hf.errors import InputError, cause
from normeval_hf.files.writing import write_whole

MIRROR = "NORMEVAL_HF_MIRROR"  # if set, replaces the scheme and host of every source


@dataclass(frozen=True)
class Remote:
    name: str  # its path inside a data_dir
    url: str | None  # where a person would fetch it; None if it has no public source
    sha256: str | None = None
    locate: Callable[[], str] | None = None  # finds the file's own address, if `url` is a page


def github(repository: str, commit: str, path: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def get(url: str) -> bytes:
    if mirror := os.environ.get(MIRROR):
        url = mirror.rstrip("/") + urlsplit(url)._replace(scheme="", netloc="").geturl()
    request = Request(url, headers={"User-Agent": f"normeval-hf/{__version__}"})
    with urlopen(request, timeout=30) as response:
        return bytes(response.read())  # raises if the body is shorter than announced


def fetch(remote: Remote, cache: Path) -> Path:
    if remote.url is None:
        raise InputError(
            f"{remote.name} has no public source. Give a folder with it as --data-dir."
        )
    path = cache / hashlib.sha256(remote.url.encode()).hexdigest()[:16] / Path(remote.name).name
    if path.is_file() and remote.sha256 in (None, digest(path)):
        return path
    cache.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    try:
        content = get(remote.locate() if remote.locate else remote.url)
        if remote.sha256 not in (None, hashlib.sha256(content).hexdigest()):
            raise InputError("its SHA-256 is not the expected one")
    except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"Could not download {remote.name} ({cause(error)}). Fetch it by hand from "
            f"{remote.url}, save it as FOLDER/{remote.name}, and give --data-dir FOLDER "
            "(data_dir in Python)."
        ) from error
    write_whole(path, content)
    return path
