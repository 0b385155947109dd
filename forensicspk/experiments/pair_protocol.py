"""Speaker verification on every same-sex pair of a corpus, as the FM and NERF experiments need it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from forensicspk.audio.speech import Speech
from forensicspk.conditions.condition import Channel, Condition
from forensicspk.corpus.manifest import Entry
from forensicspk.engine.catalogue import components
from forensicspk.engine.scorers import built_in_method
from forensicspk.errors import InputError
from forensicspk.evidence.calibration import cross_validate
from forensicspk.evidence.metrics import eer, min_dcf
from forensicspk.evidence.trials import Trials
from forensicspk.experiments.setup import Setup, by_speaker
from forensicspk.masks.cutoff import detect_band
from forensicspk.methods.base import Background, Method, Side
from forensicspk.parallel import map_items
from forensicspk.storage import Arrays

FEWEST_SPEAKERS = 6

_LEAST_SPEECH_S = 4.0
_BAND_RECORDINGS = 9


@dataclass(frozen=True, eq=False)
class Corpus:
    """The recordings of some of an experiment's speakers, with their labels."""

    recordings: Sequence[Speech]
    speakers: Sequence[str]
    sessions: Sequence[str]
    sexes: Sequence[str]

    @classmethod
    def load(cls, setup: Setup, entries: Sequence[Entry], most_speakers: int) -> Self:
        """Speakers with several sessions come first, and each gives at most three recordings."""
        groups = list(by_speaker(entries).values())
        groups = [groups[index] for index in setup.rng("speakers").permutation(len(groups))]
        groups.sort(key=lambda group: len(_one_per_session(group)) == 1)
        chosen = [entry for group in groups[:most_speakers] for entry in _one_per_session(group)[:3]]
        loaded = zip(chosen, setup.load(chosen), strict=True)
        usable = [(entry, speech) for entry, speech in loaded if speech.speech_s >= _LEAST_SPEECH_S]
        if (count := len({entry.speaker for entry, _ in usable})) < FEWEST_SPEAKERS:
            raise InputError(
                f"This experiment needs {FEWEST_SPEAKERS} speakers with {_LEAST_SPEECH_S:g} s of speech in a "
                f"recording, and has {count}. Add speakers."
            )
        rows = [(speech, e.speaker, e.session or e.name, e.sex or "") for e, speech in usable]
        return cls(*zip(*rows, strict=True))

    @cached_property
    def has_sessions(self) -> bool:
        return len(set(self.speakers)) < len(self.speakers)

    @cached_property
    def band_hz(self) -> tuple[float, float]:
        """The band that the corpus typically holds."""
        sample = self.recordings[:: 1 + len(self.recordings) // _BAND_RECORDINGS]
        low_hz, high_hz = np.median([detect_band(speech) for speech in sample], 0)
        return float(low_hz), float(high_hz)

    def describe(self) -> str:
        pairs = "across sessions" if self.has_sessions else "between the halves of a speaker's only recording"
        sexes = "Pairs are of one sex" if all(self.sexes) else "Speakers of no stated sex meet each other"
        return (
            f"{len(set(self.speakers))} speakers in {len(self.recordings)} recordings. {sexes}, and "
            f"same-speaker pairs are {pairs}."
        )


class PairProtocol:
    """Each recording enrols a speaker, and is also a test against all the others."""

    def __init__(self, setup: Setup, enrolment_s: float, test_s: float) -> None:
        """enrolment_s, test_s : the most net speech that each side is given."""
        self.setup = setup
        self.corpus = corpus = Corpus.load(setup, setup.entries, setup.sized(12, 100))
        sides = [(speech, speech) if corpus.has_sessions else _halves(speech) for speech in corpus.recordings]
        self.speech: dict[Side, list[Speech]] = {
            "known": [first.excerpt(enrolment_s) for first, _ in sides],
            "questioned": [second.excerpt(test_s) for _, second in sides],
        }
        speakers, sexes = (
            np.unique(names, return_inverse=True)[1] for names in (corpus.speakers, corpus.sexes)
        )
        itself = np.eye(len(speakers), dtype=bool) & corpus.has_sessions
        self.pairs = np.argwhere((sexes[:, None] == sexes) & ~itself)
        self.speakers = speakers[self.pairs]
        self.same = self.speakers[:, 0] == self.speakers[:, 1]
        if self.same.all() or not self.same.any():
            raise InputError("This experiment needs pairs of one speaker and of two, within one sex.")
        self._parameters: dict[str, Arrays] = {}

    def notes(self) -> list[str]:
        trained = "the development speakers" if self.setup.development else "the built-in models' speakers"
        counts = f"{self.same.sum():,} same-speaker and {(~self.same).sum():,} different-speaker trials"
        return [self.corpus.describe(), f"There are {counts}. Background models are trained on {trained}."]

    def method(self, name: str, **options: Any) -> Any:
        kind = components(name)[name]
        if name not in self._parameters:
            self._parameters[name] = (
                kind.fit(self._development, self.setup.rng(name), self.setup.progress)
                if self.setup.development
                else built_in_method(name).parameters
            )
        return kind(self._parameters[name], kind.Options(**options))

    def voices(self, method: Method, side: Side, stage: str) -> list[Any]:
        condition = Condition(Channel(self.corpus.band_hz), self.speech[side][0].speech_s)
        setting = method.adapt(condition, condition)[side == "questioned"]
        work = self.speech[side]
        return map_items(
            lambda speech: method.represent(speech, setting, side), work, stage, self.setup.progress
        )

    def scores(self, method: Method, stage: str) -> np.ndarray:
        """Return each trial's score."""
        matrix = method.score(self.voices(method, "known", stage), self.voices(method, "questioned", stage))
        return matrix[*self.pairs.T]

    def trials(self, *scores: np.ndarray) -> Trials:
        return Trials(np.column_stack(scores), self.speakers, self.pairs)

    def calibrated(self, scores: np.ndarray) -> np.ndarray:
        return cross_validate(self.trials(scores))

    def fused(self, baseline: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Return cross-validated logistic fusion, and the calibrated baseline where `other` is withheld."""
        log10_lrs, given = self.calibrated(baseline), np.isfinite(other)
        if self.repeat_speakers(other) >= FEWEST_SPEAKERS:
            log10_lrs[given] = cross_validate(self.trials(baseline, other).select(given))
        return log10_lrs

    def repeat_speakers(self, scores: np.ndarray) -> int:
        """Count the speakers who have a same-speaker trial with a score."""
        return len(np.unique(self.speakers[self.same & np.isfinite(scores)]))

    def figures(self, scores: np.ndarray) -> tuple[float | None, float | None]:
        """Return the EER in percent and 100 times minDCF, over the trials that have a score."""
        same, different = (scores[kind & np.isfinite(scores)] for kind in (self.same, ~self.same))
        if len(same) == 0 or len(different) == 0:
            return None, None
        return round(eer(same, different), 2), round(100 * min_dcf(same, different), 2)

    @cached_property
    def _development(self) -> Background:
        corpus = Corpus.load(self.setup, self.setup.development, self.setup.sized(20, 600))
        return Background(corpus.recordings, corpus.speakers, corpus.sexes, self.setup.noises)


def _one_per_session(entries: list[Entry]) -> list[Entry]:
    return list({entry.session or entry.name: entry for entry in entries}.values())


def _halves(speech: Speech) -> tuple[Speech, Speech]:
    return speech.excerpt(speech.speech_s / 2 - 0.01), speech.excerpt(speech.speech_s / 2 - 0.01, 1.0)
