"""The list that each job keeps of the files it has written into a folder."""

import json
from contextlib import suppress
from pathlib import Path

Owned = dict[str, list[str]]  # path -> digests of the contents that we have written there


def manifest_path(folder: Path, job: str) -> Path:
    return folder / f".bellmanlab-{job}.json"


def is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def read_manifest(manifest: Path) -> Owned:
    """A manifest that is missing or damaged owns nothing, and none owns a file outside its folder."""
    with suppress(OSError, ValueError, AttributeError, TypeError):
        listed, folder = json.loads(manifest.read_bytes()), manifest.parent
        return {name: list(digests) for name, digests in listed.items() if is_inside(folder / name, folder)}
    return {}


def jobs_in(folder: Path) -> list[str]:
    """The jobs that still have files directly under this folder."""
    return [
        manifest.stem.removeprefix(".bellmanlab-")
        for manifest in sorted(folder.glob(".bellmanlab-*.json"))
        if any((folder / name).exists() for name in read_manifest(manifest))
    ]
