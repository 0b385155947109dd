"""Score a population against itself in one cell, with back ends that never saw the speakers they score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from forensicspk.corpus.manifest import Entry
from forensicspk.engine.likeness import channel_likeness
from forensicspk.engine.population_samples import Member, PopulationSample
from forensicspk.engine.scorers import SEED, Scorer
from forensicspk.engine.scoring import Cell, Voices, represent_all
from forensicspk.evidence.trials import Trials, speaker_groups
from forensicspk.methods.base import Method
from forensicspk.progress import Progress
from forensicspk.storage import Arrays

BACK_END_GROUPS = 7
# More different-speaker trials than this cost time and change nothing.
MOST_DIFFERENT_TRIALS = 60_000

# Questioned excerpts are taken from a recording until they hold about this much speech.
_QUESTIONED_SPEECH_S = 9
_MOST_EXCERPTS = 3


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """The population's trials in one cell, and the methods with back ends fitted to all of it.

    most_likeness : gives the greatest `channel_likeness` among its pairs, which few cases need.
    """

    trials: Trials
    methods: list[Method]
    most_likeness: Callable[[], float]


def rehearse(
    scorers: Sequence[Scorer], members: Sequence[Member], cell: Cell, progress: Progress
) -> Rehearsal:
    speakers, sessions = labels_of([member.entry for member in members])
    excerpts = int(np.clip(_QUESTIONED_SPEECH_S // cell.questioned.speech_s, 1, _MOST_EXCERPTS))
    sources = np.repeat(np.arange(len(members)), excerpts)
    pairs = _pairs(speakers, sessions, sources)

    known_samples = [PopulationSample(member, cell.known, 1.0) for member in members]
    questioned_samples = [
        PopulationSample(member, cell.questioned, index / _MOST_EXCERPTS)
        for member in members
        for index in range(excerpts)
    ]

    def voices(chosen: Sequence[Scorer]) -> Voices:
        stage = "Matching the population to the case"
        return represent_all(chosen, cell, known_samples, questioned_samples, stage, progress)

    @cache
    def most_likeness() -> float:
        return float(
            np.percentile(channel_likeness(cell, known_samples, questioned_samples)[*pairs.T, 0], 99.9)
        )

    learners = [scorer for scorer in scorers if scorer.method.has_back_end]
    others = [scorer for scorer in scorers if not scorer.method.has_back_end]
    methods = {scorer.name: scorer.method for scorer in scorers}
    scores: Arrays = {}
    if learners:
        learned = voices(learners)
        for scorer, known, questioned in zip(learners, learned.known, learned.questioned, strict=True):
            methods[scorer.name], matrix = _learn(scorer.method, known, questioned, speakers, sources)
            scores[scorer.name] = matrix[*pairs.T]
    if others:

        def score_others() -> Arrays:
            matrices = voices(others).scores([scorer.method for scorer in others])
            return {scorer.name: matrices[*pairs.T, column] for column, scorer in enumerate(others)}

        key = ("trials", [scorer.key for scorer in others], [member.key for member in members], cell, pairs)
        scores |= members[0].store.arrays(key, score_others)
    sides = np.column_stack([pairs[:, 0], sources[pairs[:, 1]]])
    columns = np.column_stack([scores[scorer.name] for scorer in scorers])
    return Rehearsal(Trials(columns, speakers[sides], sessions[sides]), list(methods.values()), most_likeness)


def labels_of(entries: Sequence[Entry]) -> tuple[np.ndarray, np.ndarray]:
    """Return the speakers and the sessions as integers. Without a session, a recording is its own."""
    speakers = np.unique([entry.speaker for entry in entries], return_inverse=True)[1]
    names = [entry.session.casefold() or entry.name for entry in entries]
    occasions = np.unique(names, return_inverse=True)[1]
    return speakers, np.unique(speakers * len(entries) + occasions, return_inverse=True)[1]


def _pairs(speakers: np.ndarray, sessions: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Return (n, 2) indices of a known recording and of a questioned excerpt from another session."""
    same = speakers[:, None] == speakers[sources]
    different = np.argwhere(~same)
    if len(different) > MOST_DIFFERENT_TRIALS:
        different = np.random.default_rng(SEED).choice(different, MOST_DIFFERENT_TRIALS, replace=False)
    return np.vstack([np.argwhere(same & (sessions[:, None] != sessions[sources])), different])


def _learn(
    method: Method, known: list[Any], questioned: list[Any], speakers: np.ndarray, sources: np.ndarray
) -> tuple[Method, np.ndarray]:
    """Return the method fitted to everyone, and the cross-validated known by questioned scores."""

    def fitted(kept: np.ndarray) -> Method:
        items = np.flatnonzero(kept[sources])
        return method.learn(
            [known[sources[i]] for i in items], [questioned[i] for i in items], speakers[sources[items]]
        )

    groups = speaker_groups(speakers, BACK_END_GROUPS)
    matrix = np.full((len(known), len(questioned)), np.nan)
    for first, second in combinations_with_replacement(np.unique(groups), 2):
        blind = fitted((groups != first) & (groups != second))
        for row_group, column_group in {(first, second), (second, first)}:
            rows, columns = (
                np.flatnonzero(groups == row_group),
                np.flatnonzero(groups[sources] == column_group),
            )
            matrix[np.ix_(rows, columns)] = blind.score(
                [known[i] for i in rows], [questioned[j] for j in columns]
            )
    return fitted(np.ones(len(speakers), bool)), matrix
