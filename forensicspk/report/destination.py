"""Keeps an export from replacing anything but an earlier export."""

from collections.abc import Collection
from pathlib import Path

from forensicspk.case.folder import belongs_to_case, digest_of
from forensicspk.engine.results import Comparison
from forensicspk.errors import InputError


def check_destination(path: Path, suffix: str) -> None:
    """Refuse a folder, a case's own file, and an existing file of another kind, such as a recording."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file name that ends in {suffix}.")
        if belongs_to_case(path):
            raise InputError(f"{path} is among a case's own files. Export to another place.")
        if path.exists() and path.suffix.lower() != suffix and (not path.is_file() or path.stat().st_size):
            raise InputError(f"{path} exists and will not be replaced. Give a name that ends in {suffix}.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def protect_inputs(path: Path, suffix: str, comparison: Comparison, digests: Collection[str] = ()) -> None:
    """Also refuse the comparison's inputs, whatever they are called, and any file with one of `digests`."""
    check_destination(path, suffix)
    if not path.is_file():
        return
    exhibits = {item.sha256 for item in (*comparison.known, comparison.questioned)}
    if digest_of(path) in exhibits.union(digests):
        raise InputError(f"{path} is an exhibit, and is never overwritten. Export under another name.")
    population = comparison.request.system.population
    if population is not None and path.resolve() in (
        population.resolve(),
        population.resolve() / "manifest.csv",
    ):
        raise InputError(f"{path} is the population's manifest. Export under another name.")
