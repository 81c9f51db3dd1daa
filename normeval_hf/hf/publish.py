"""Uploading an export to the Hub."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import HfApi, get_token

from normeval_hf.errors import InputError, cause, counted
from normeval_hf.hf.export import export_repositories


def publish_repositories(namespace: str, requirement: str | None, dry_run: bool) -> Iterator[str]:
    """A line for each repository as it is done. The demo goes first: the others install from it."""
    if not dry_run and not get_token():
        raise InputError("Log in to the Hub first, with `hf auth login` or HF_TOKEN.")
    with tempfile.TemporaryDirectory() as folder:
        for repository in export_repositories(Path(folder), namespace, requirement):
            files = counted(sum(path.is_file() for path in repository.folder.rglob("*")), "file")
            if dry_run:
                yield f"Would upload {files} to the {repository.kind} {repository.id}."
                continue
            hub, sdk = HfApi(), "gradio" if repository.kind == "space" else None
            try:
                hub.create_repo(
                    repository.id, repo_type=repository.kind, space_sdk=sdk, exist_ok=True
                )
                hub.upload_folder(
                    repo_id=repository.id,
                    repo_type=repository.kind,
                    folder_path=repository.folder,
                    delete_patterns="normeval_hf/*",
                )
            except Exception as error:
                raise InputError(f"Could not publish {repository.id}: {cause(error)}.") from error
            yield f"Uploaded {files} to the {repository.kind} {repository.id}."
