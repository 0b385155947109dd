"""Many known against many questioned files, in bounded memory. A bad file is reported and left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from forensicspk.corpus.manifest import Entry, read_manifest
from forensicspk.corpus.tables import write_csv
from forensicspk.engine.basis import Basis
from forensicspk.engine.exhibits import examine, exhibit_of
from forensicspk.engine.requests import Exhibit, Sex, System
from forensicspk.engine.results import ScoreTable
from forensicspk.engine.weighing import Party, open_basis, weigh
from forensicspk.errors import InputError
from forensicspk.methods.base import Side
from forensicspk.parallel import map_items, worker_count
from forensicspk.progress import Progress, silent

# Each side holds about this much sound, and no more files than this, in memory at once.
_BLOCK_S = 3 * 3600
_BLOCK_FILES = 1000

_COLUMNS = ("known", "questioned", "score", "log10_lr")


@dataclass(frozen=True)
class Listed:
    """An exhibit under the name that its row of the table gets."""

    name: str
    exhibit: Exhibit
    sex: Sex | None = None

    @classmethod
    def of(cls, entry: Entry) -> "Listed":
        return cls(entry.name, exhibit_of(entry), entry.sex)


def score(
    known_manifest: Path, questioned_manifest: Path, system: System, progress: Progress = silent
) -> ScoreTable:
    """Compare every pair of two manifests. Each result equals `compare` on that pair alone."""
    known, questioned = (
        [Listed.of(entry) for entry in read_manifest(path)] for path in (known_manifest, questioned_manifest)
    )
    return tabulate(known, questioned, open_basis(system, True, progress), progress)


def search(
    known: Sequence[Exhibit], questioned: Sequence[Exhibit], system: System, progress: Progress = silent
) -> ScoreTable:
    """Compare every pair of two lists of exhibits, which the table names by their paths."""
    rows, columns = ([Listed(str(exhibit.path), exhibit) for exhibit in side] for side in (known, questioned))
    return tabulate(rows, columns, open_basis(system, True, progress), progress)


def check_scores_path(path: Path) -> None:
    """Refuse to replace anything but an earlier table of scores, such as a manifest or a recording."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a CSV file to write.")
    if path.is_file():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(100)
        if start and not start.startswith(",".join(_COLUMNS)):
            raise InputError(f"{path} exists and is not a table of scores. Choose another name.")


def write_scores(table: ScoreTable, path: Path) -> None:
    def rows() -> Iterator[tuple]:
        for i, known in enumerate(table.known):
            numbers = zip(
                table.scores[i].round(6).tolist(), table.log10_lrs[i].round(6).tolist(), strict=True
            )
            for questioned, (score, log10_lr) in zip(table.questioned, numbers, strict=True):
                yield known, questioned, score, log10_lr

    check_scores_path(path)
    write_csv(path, _COLUMNS, rows())


def tabulate(
    known: Sequence[Listed], questioned: Sequence[Listed], basis: Basis, progress: Progress
) -> ScoreTable:
    shape = (len(known), len(questioned))
    table = ScoreTable(
        known=tuple(item.name for item in known),
        questioned=tuple(item.name for item in questioned),
        scores=np.full(shape, np.nan),
        log10_lrs=np.full(shape, np.nan),
        reasons={},
        failures={},
        raw_scores={scorer.name: np.full(shape, np.nan, np.float32) for scorer in basis.scorers},
    )
    for rows in _blocks(known, "known", basis, table.failures, progress):
        for columns in _blocks(questioned, "questioned", basis, table.failures, progress):
            outcomes = weigh(list(rows.values()), list(columns.values()), basis, progress)
            i, j = list(rows), list(columns)
            block = np.ix_(i, j)
            table.scores[block], table.log10_lrs[block] = outcomes.scores, outcomes.log10_lrs
            for index, scorer in enumerate(basis.scorers):
                table.raw_scores[scorer.name][block] = outcomes.raw[..., index]
            table.reasons.update(
                {(i[a], j[b]): outcomes.reasons[a, b] for a, b in np.argwhere(outcomes.declined)}
            )
            columns.clear()
        rows.clear()
    return table


def _blocks(
    listed: Sequence[Listed], side: Side, basis: Basis, failures: dict[str, str], progress: Progress
) -> Iterator[dict[int, Party]]:
    """Yield the readable files a block at a time, under their places in the list."""

    def prepare(item: Listed) -> Party | InputError:
        try:
            return Party([examine(item.exhibit)], side, basis, item.sex if side == "questioned" else None)
        except InputError as error:
            return error

    block: dict[int, Party] = {}
    held_s, readable, step = 0.0, 0, 8 * worker_count()
    for start in range(0, len(listed), step):
        progress(f"Reading the {side} recordings", start, len(listed))
        for index, party in enumerate(map_items(prepare, listed[start : start + step]), start):
            if isinstance(party, InputError):
                failures[listed[index].name] = str(party)
            else:
                block[index] = party
                held_s, readable = held_s + party.sample.recorded.duration_s, readable + 1
        if block and (held_s >= _BLOCK_S or len(block) >= _BLOCK_FILES or start + step >= len(listed)):
            progress(f"Reading the {side} recordings", min(start + step, len(listed)), len(listed))
            yield block
            block, held_s = {}, 0.0
    if not readable:
        raise InputError(failures[listed[0].name] if listed else f"There is no {side} recording to compare.")
