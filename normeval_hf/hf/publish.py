"""Uploading an export to the Hub."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, get_token

from normeval_hf.core.errors import InputError, cause, counted
from normeval_hf.hf.export import Repository, export_repositories


@dataclass(frozen=True)
class Published:
    line: str
    refused: bool = False


def publish_repositories(
    namespace: str, requirement: str | None, widgets: bool, demo: bool, dry_run: bool
) -> Iterator[Published]:
    """What is free goes first, so that a refusal of what needs a paid plan loses nothing else."""
    if not dry_run and not get_token():
        raise InputError("Log in to the Hub first, with `hf auth login` or HF_TOKEN.")
    with tempfile.TemporaryDirectory() as folder:
        free = export_repositories(Path(folder, "free"), namespace, requirement)
        paid = [one for one in free if one.sdk == "gradio" and demo]
        if widgets:
            running = export_repositories(Path(folder, "paid"), namespace, requirement, widgets)
            paid += [one for one, plain in zip(running, free, strict=True) if one.sdk != plain.sdk]
        for repository in [*(one for one in free if one.sdk != "gradio"), *paid]:
            files = counted(sum(path.is_file() for path in repository.folder.rglob("*")), "file")
            place = " ".join(filter(None, ["the", repository.sdk, repository.kind, repository.id]))
            if dry_run:
                yield Published(f"Would upload {files} to {place}.")
                continue
            try:
                _upload(repository)
            except Exception as error:
                reason = getattr(error, "server_message", None) or cause(error)
                problem = f"Could not publish {place}: {reason.rstrip('.')}."
                if repository not in paid:
                    raise InputError(problem) from error
                yield Published(problem, refused=True)
            else:
                yield Published(f"Uploaded {files} to {place}.")


def _upload(repository: Repository) -> None:
    hub = HfApi()
    hub.create_repo(
        repository.id, repo_type=repository.kind, space_sdk=repository.sdk, exist_ok=True
    )
    hub.upload_folder(
        repo_id=repository.id,
        repo_type=repository.kind,
        folder_path=repository.folder,
        delete_patterns="normeval_hf/*",
    )
