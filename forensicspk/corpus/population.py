"""Reference populations: labelled recordings, checked for what would flatter a validation."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from pathlib import Path
from typing import Self

from forensicspk.corpus.cache import digest
from forensicspk.corpus.loading import entry_sha256
from forensicspk.corpus.manifest import MANIFEST_NAME, Entry, Sex, parse_sex, read_manifest
from forensicspk.corpus.tables import column_name
from forensicspk.errors import InputError
from forensicspk.parallel import map_items
from forensicspk.paths import home
from forensicspk.progress import Progress, silent

LABELS = ("path", "speaker", "session")

# A column and not a file, so that a population built from the starter is still known for what it is.
STARTER_COLUMN = "starter"


@dataclass(frozen=True, eq=False)
class Population:
    """hashes : each entry's file's SHA-256. A speaker's entries all have the same sex, which may be None."""

    name: str
    entries: tuple[Entry, ...]
    hashes: tuple[str, ...]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the sound and the labels, which moving, renaming or reordering the files keeps."""
        return digest(sorted(map(_identity, self.entries, self.hashes)))

    @property
    def is_starter(self) -> bool:
        return any(entry.columns.get(STARTER_COLUMN, "").casefold() == "yes" for entry in self.entries)

    @property
    def sessions(self) -> dict[str, set[str]]:
        """Each speaker's sessions."""
        sessions = defaultdict(set)
        for entry in self.entries:
            sessions[entry.speaker].add(entry.session.casefold())
        return dict(sessions)

    @property
    def repeat_speakers(self) -> int:
        """How many speakers have two sessions or more."""
        return sum(len(sessions) > 1 for sessions in self.sessions.values())

    def of_sex(self, sex: Sex | None) -> Self:
        return self.subset([i for i, entry in enumerate(self.entries) if entry.sex == sex])

    def subset(self, indices: Sequence[int]) -> Self:
        entries, hashes = (self.entries[i] for i in indices), (self.hashes[i] for i in indices)
        return replace(self, entries=tuple(entries), hashes=tuple(hashes))


def populations_folder() -> Path:
    return home() / "populations"


def locate_population(path: Path) -> Path:
    """Return the path if it exists, or else the saved population of that name."""
    if path.exists():
        return path
    if len(path.parts) == 1 and (populations_folder() / path).is_dir():
        return populations_folder() / path
    raise InputError(f"There is no manifest, folder or saved population called “{path}”.")


def read_population(path: Path, filters: Mapping[str, str] = {}, progress: Progress = silent) -> Population:
    """Return the recordings whose columns have the filters' values, in an order that depends on no path."""
    population = read_unchecked(path, filters, progress)
    if faults := population_faults(population):
        more = f" `forensicspk population check` lists {len(faults) - 1} more." if faults[1:] else ""
        raise InputError(f"The population “{population.name}” cannot be used. {faults[0]}{more}")
    return population


def read_unchecked(path: Path, filters: Mapping[str, str], progress: Progress) -> Population:
    path = locate_population(Path(path)).absolute()
    entries = _filtered(_with_speakers_sex(read_manifest(path, LABELS)), filters)
    hashes = map_items(entry_sha256, entries, "Checking the population", progress)
    name = path.parent.name if path.name == MANIFEST_NAME else path.name
    order = sorted(range(len(entries)), key=lambda i: _identity(entries[i], hashes[i]))
    return Population(name, tuple(entries), tuple(hashes)).subset(order)


def population_faults(population: Population) -> list[str]:
    """Return a sentence for each duplicate and each contradiction in the labels."""
    copies, spellings, sexes = defaultdict(list), defaultdict(set), defaultdict(set)
    for entry, sha256 in zip(population.entries, population.hashes, strict=True):
        copies[sha256].append(entry)
        spellings[entry.speaker.casefold()].add(entry.speaker)
        sexes[entry.speaker].add(entry.sex)
    return [
        *filter(None, map(_duplicate_fault, copies.values())),
        *(
            f"The speakers {_quoted(names)} differ only in letter case. Spell one person one way."
            for names in spellings.values()
            if len(names) > 1
        ),
        *(
            f"The speaker “{speaker}” is listed as both female and male. Correct the sex."
            for speaker, given in sexes.items()
            if len(given) > 1
        ),
    ]


def _duplicate_fault(entries: Sequence[Entry]) -> str | None:
    """One file may serve twice only for other channels or stretches, and never as a second session."""
    for first, second in combinations(entries, 2):
        names = f"“{first.name}” and “{second.name}”"
        if _share_sound(first, second):
            return f"{names} are the same recording. Remove one."
        if first.speaker == second.speaker and first.session.casefold() != second.session.casefold():
            return f"{names} are one recording, listed as two sessions of a speaker. Give them one session."
    return None


def _share_sound(first: Entry, second: Entry) -> bool:
    if first.channel and second.channel and first.channel != second.channel:
        return False
    if not (first.segments and second.segments):
        return True
    if first.speaker != second.speaker:
        # Two parties to a call may talk over each other, but not throughout.
        return _spans(first) == _spans(second)
    return any(
        a.start_s < b.end_s and b.start_s < a.end_s for a, b in product(first.segments, second.segments)
    )


def _with_speakers_sex(entries: Sequence[Entry]) -> list[Entry]:
    sexes = {entry.speaker: entry.sex for entry in entries if entry.sex}
    return [replace(entry, sex=entry.sex or sexes.get(entry.speaker)) for entry in entries]


def _filtered(entries: list[Entry], filters: Mapping[str, str]) -> list[Entry]:
    for name, value in filters.items():
        column = column_name(name)
        columns = {column for entry in entries for column in entry.columns}
        if column not in columns:
            raise InputError(f"The population has no column “{name}”. It has {_quoted(columns)}.")
        wanted = (parse_sex(value) or "") if column == "sex" else value.strip().casefold()
        values = [column_value(entry, column) for entry in entries]
        entries = [entry for entry, held in zip(entries, values, strict=True) if held.casefold() == wanted]
        if not entries:
            raise InputError(f"No recording has “{value}” as its {column}. There is {_quoted(set(values))}.")
    return entries


def column_value(entry: Entry, column: str) -> str:
    return (entry.sex or "") if column == "sex" else entry.columns.get(column, "")


def _identity(entry: Entry, sha256: str) -> tuple:
    return entry.speaker, entry.session, sha256, entry.sex or "", entry.channel or 0, _spans(entry)


def _spans(entry: Entry) -> list[tuple[float, float]]:
    return [(round(segment.start_s, 3), round(segment.end_s, 3)) for segment in entry.segments]


def _quoted(names: Collection[str], most: int = 12) -> str:
    return ", ".join(f"“{name}”" for name in sorted(names)[:most]) + (
        " and more" if len(names) > most else ""
    )
