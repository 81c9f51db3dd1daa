"""Fetching a corpus's files into a cache that never holds a bad one."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import pooch

from normeval_hf import __version__
from normeval_hf.core.errors import InputError, check_cache, detail
from normeval_hf.core.messages import Remedy
from normeval_hf.core.names import fingerprint

MIRROR = "NORMEVAL_HF_MIRROR"  # if set, replaces the scheme and host of every source


@dataclass(frozen=True)
class Remote:
    name: str  # its path inside a data_dir
    url: str | None  # where a person would fetch it; None if it has no public source
    sha256: str | None = None
    locate: Callable[[], str] | None = None  # finds the file's own address, if `url` is a page


def github(repository: str, commit: str, path: str) -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{quote(path)}"


def get(url: str) -> bytes:
    if mirror := os.environ.get(MIRROR):
        url = mirror.rstrip("/") + urlsplit(url)._replace(scheme="", netloc="").geturl()
    content = io.BytesIO()
    headers = {"User-Agent": f"normeval-hf/{__version__}"}
    pooch.HTTPDownloader(headers=headers, chunk_size=2**20)(url, content, None)
    return content.getvalue()


def fetch(remote: Remote, cache: Path) -> Path:
    if remote.url is None:
        raise InputError(
            f"{remote.name} has no public source.",
            Remedy("Give a folder that has it as {option}.", "data_dir"),
        )

    def download(url: str, path: str, _: object) -> None:
        Path(path).write_bytes(get(remote.locate() if remote.locate else url))

    folder = cache / fingerprint(remote.url)
    folder.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("WARNING")
    try:
        name = Path(remote.name).name
        return Path(pooch.retrieve(remote.url, remote.sha256, name, folder, downloader=download))
    except (OSError, ValueError, LookupError, TypeError) as error:
        check_cache(error)
        raise InputError(
            f"Could not download {remote.name}.",
            detail(error),
            Remedy(
                f"Fetch it by hand from {remote.url}, save it as FOLDER/{remote.name}, and give "
                "{option}.",
                "data_dir",
                "FOLDER",
            ),
        ) from error
