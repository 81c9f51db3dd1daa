"""Making `evaluate.load("normeval/anld")` work before anything is on the Hub."""

import re
import shutil
from pathlib import Path

from datasets import DownloadMode
from filelock import FileLock

from normeval_hf.core import catalog
from normeval_hf.core.errors import InputError, filling_cache


def check_namespace(namespace: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", namespace):
        raise InputError(f"namespace {namespace!r} is not a Hub user or organization name.")


@filling_cache()
def register_modules(namespace: str) -> list[str]:
    """Copy each module into the cache that evaluate reads when the Hub has no such Space."""
    check_namespace(namespace)
    from evaluate import loading  # which imports torch

    cache = loading.init_dynamic_modules()
    with FileLock(Path(cache, "normeval_hf.lock")):
        for metric in catalog.metric_names():
            # The only way into the cache under a Hub name; pyproject.toml bounds evaluate for it.
            _, current = loading._create_importable_file(
                local_path=str(catalog.folder("metrics") / metric / f"{metric}.py"),
                local_imports=[],
                additional_files=[],
                dynamic_modules_path=cache,
                module_namespace="metrics",
                name=f"{namespace}/{metric}",
                download_mode=DownloadMode.FORCE_REDOWNLOAD,
            )
            # Each version lies in a folder that is named by its SHA-256.
            for copy in Path(cache, "metrics", f"{namespace}--{metric}").glob("?" * 64):
                if copy.name != current:
                    shutil.rmtree(copy)
    return [f"{namespace}/{metric}" for metric in catalog.metric_names()]
