"""Uploading an export to the Hub."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, get_token

from normeval_hf.core.errors import InputError, cause, counted
from normeval_hf.hf.export import Repository, export_repositories, source_requirement


@dataclass(frozen=True)
class Published:
    line: str
    refused: bool = False
    commit: str | None = None  # if it was uploaded


def publish_repositories(
    namespace: str, requirement: str | None, widgets: bool, demo: bool, dry_run: bool
) -> Iterator[Published]:
    """What is free goes first, so that a refusal of what needs a paid plan loses nothing else."""
    if not dry_run and not get_token():
        raise InputError("Log in to the Hub first, with `hf auth login` or HF_TOKEN.")
    with tempfile.TemporaryDirectory() as folder:
        source, *static = export_repositories(Path(folder, "unpinned"), namespace, requirement)
        published = _publish(source, dry_run)
        yield published
        if published.commit and not requirement:
            # A Space installs its requirements again only when their file changes.
            requirement = source_requirement(namespace, published.commit)
            _, *static = export_repositories(Path(folder, "pinned"), namespace, requirement)
        queue = [repository for repository in static if not repository.is_paid]
        free_ids = {repository.id for repository in queue}
        if demo:
            queue += [repository for repository in static if repository.is_paid]
        if widgets:  # each replaces the static page of its metric
            running = export_repositories(Path(folder, "widgets"), namespace, requirement, widgets)
            queue += [space for space in running if space.is_paid and space.id in free_ids]
        for repository in queue:
            yield _publish(repository, dry_run)


def _publish(repository: Repository, dry_run: bool) -> Published:
    files = counted(sum(path.is_file() for path in repository.folder.rglob("*")), "file")
    place = " ".join(filter(None, ["the", repository.sdk, repository.kind, repository.id]))
    if dry_run:
        return Published(f"Would upload {files} to {place}.")
    try:
        commit = _upload(repository)
    except Exception as error:
        reason = getattr(error, "server_message", None) or cause(error)
        problem = f"Could not publish {place}: {reason.rstrip('.')}."
        if not repository.is_paid:
            raise InputError(problem) from error
        return Published(problem, refused=True)
    return Published(f"Uploaded {files} to {place}.", commit=commit)


def _upload(repository: Repository) -> str:
    """Gives the commit that holds the files, also if none of them changed."""
    hub = HfApi()
    hub.create_repo(
        repository.id, repo_type=repository.kind, space_sdk=repository.sdk, exist_ok=True
    )
    commit = hub.upload_folder(
        repo_id=repository.id,
        repo_type=repository.kind,
        folder_path=repository.folder,
        delete_patterns="normeval_hf/*",
    )
    return str(commit.oid)
