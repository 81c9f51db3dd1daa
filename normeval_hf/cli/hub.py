"""`normeval-hf hub`."""

import sys
from pathlib import Path

from normeval_hf.core.escaping import plain
from normeval_hf.hf.export import export_repositories
from normeval_hf.hf.publish import publish_repositories
from normeval_hf.hf.register import register_modules


def register(namespace: str) -> None:
    for name in register_modules(namespace):
        print(f'evaluate.load("{name}")')


def export(folder: Path, namespace: str, requirement: str | None, widgets: bool) -> None:
    for repository in export_repositories(folder, namespace, requirement, widgets):
        print(f"{repository.kind:8}{repository.folder}")


def publish(
    namespace: str, requirement: str | None, widgets: bool, demo: bool, dry_run: bool
) -> int:
    status = 0
    for published in publish_repositories(namespace, requirement, widgets, demo, dry_run):
        if published.refused:
            print(plain(published.line), file=sys.stderr, flush=True)
            status = 1
        else:
            print(plain(published.line), flush=True)
    return status
