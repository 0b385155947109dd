"""The log: one entry a line, each sealed by a hash that covers the entry before it."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime

import msgspec

from forensicspk.storage import from_json, to_json

_LINE = re.compile(rb'\{"sha256":"([0-9a-f]{64})","entry":(.*)\}\n')


@dataclass(frozen=True)
class Entry:
    """One action. Its text never gives a result, so that a reviewer may read the log blind.

    previous : the seal of the entry before; empty for the first.
    state : the SHA-256 of `case.json` once the action was done.
    """

    number: int
    time: datetime
    by: str
    action: str
    text: str
    previous: str
    state: str


@dataclass(frozen=True)
class Chain:
    """The log's bytes, the entries that could be read with their seals, and what is wrong with the rest."""

    data: bytes = b""
    entries: tuple[Entry, ...] = ()
    seals: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()

    @property
    def head(self) -> str:
        return self.seals[-1] if self.seals else ""

    def extended(self, entry: Entry) -> "Chain":
        body = to_json(entry)
        seal = sha256(body)
        line = b'{"sha256":"%s","entry":%s}\n' % (seal.encode(), body)
        return Chain(self.data + line, (*self.entries, entry), (*self.seals, seal))


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_chain(data: bytes) -> Chain:
    entries: list[Entry] = []
    seals: list[str] = []
    problems = []
    expected = 1
    previous: str | None = ""
    for line in data.splitlines(keepends=True):
        sealed = _unseal(line)
        if sealed is None:
            problems.append(f"Log entry {expected} has been changed: it does not fit its hash.")
            expected, previous = expected + 1, None
            continue
        entry, seal = sealed
        if entry.number != expected:
            problems.append(
                f"Log entry {expected} is missing or out of order: entry {entry.number} stands in its place."
            )
        elif previous is not None and entry.previous != previous:
            problems.append(
                f"Log entry {expected} does not follow from the entry before it: one of them was replaced."
            )
        entries.append(entry)
        seals.append(seal)
        expected, previous = entry.number + 1, seal
    return Chain(data, tuple(entries), tuple(seals), tuple(problems))


def _unseal(line: bytes) -> tuple[Entry, str] | None:
    parts = _LINE.fullmatch(line)
    if parts is None or sha256(parts[2]) != parts[1].decode():
        return None
    try:
        return from_json(parts[2], Entry), parts[1].decode()
    except msgspec.DecodeError:
        return None
