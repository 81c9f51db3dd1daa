"""`normeval-hf hub`."""

import sys
from typing import Any

from normeval_hf.core.escaping import plain
from normeval_hf.hf.export import export_repositories
from normeval_hf.hf.publish import publish_repositories
from normeval_hf.hf.register import register_modules


def register(namespace: str) -> None:
    for name in register_modules(namespace):
        print(f'evaluate.load("{name}")')


def export(**how: Any) -> None:
    for repository in export_repositories(**how):
        print(f"{repository.kind:8}{repository.folder}")


def publish(**how: Any) -> int:
    refused = False
    for one in publish_repositories(**how):
        print(plain(one.line), file=sys.stderr if one.refused else sys.stdout, flush=True)
        refused |= one.refused
    return int(refused)
