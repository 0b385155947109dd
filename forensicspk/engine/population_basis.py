"""Likelihood ratios calibrated and validated on the analyst's population, matched to the case."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from forensicspk.conditions.condition import Channel
from forensicspk.conditions.wording import describe
from forensicspk.corpus.cache import Cache
from forensicspk.corpus.loading import load_entry
from forensicspk.corpus.population import Population
from forensicspk.engine.basis import Basis, Pairs, Proof, Uncalibrated, Weighed
from forensicspk.engine.population_samples import Member, Store
from forensicspk.engine.population_trials import Rehearsal, labels_of, rehearse
from forensicspk.engine.requests import Sex
from forensicspk.engine.results import Inspection, Reference
from forensicspk.engine.scorers import SEED, Scorer
from forensicspk.engine.scoring import Cell
from forensicspk.engine.sex import estimate_sex
from forensicspk.evidence import calibration, metrics
from forensicspk.evidence.trials import Trials
from forensicspk.evidence.validation import supported_bounds, validate
from forensicspk.methods.base import Method
from forensicspk.parallel import map_items
from forensicspk.progress import Progress

LEAST_SPEAKERS = 15
LEAST_MEMBER_SPEECH_S = 2.5

_SEX_NAMES = {"f": "female", "m": "male"}


@dataclass(frozen=True, eq=False)
class _Fitted:
    """A calibration with its cross-validation. `combine` first makes one score of several, if asked to."""

    trials: Trials
    combine: Callable[[np.ndarray], np.ndarray]
    calibration: calibration.Calibration
    log10_lrs: np.ndarray


class PopulationBasis(Basis):
    def __init__(
        self,
        scorers: Sequence[Scorer],
        combiner: str,
        population: Population,
        use_cache: bool,
        progress: Progress,
    ) -> None:
        super().__init__(scorers, combiner, population.fingerprint)
        self._combiner = combiner
        self._population = population
        self._store = Store(Cache() if use_cache else None)
        self._progress = progress
        self._with_sexes = cache(self._estimate_sexes)
        self._members = cache(self._measure_members)
        self._rehearsal = lru_cache(64)(self._rehearse)
        self._fitted = lru_cache(64)(self._fit)

    def why_unusable(self, inspections: Sequence[Inspection]) -> tuple[str, ...]:
        speakers = dict(zip(self._population.hashes, self._population.entries, strict=True))
        return tuple(
            f"{inspection.path.name} is also in the population, as speaker "
            f"{speakers[inspection.sha256].speaker}. Remove that speaker from the population."
            for inspection in inspections
            if inspection.sha256 in speakers
        )

    def methods(self, cell: Cell, sex: Sex) -> list[Method]:
        return self._rehearsal(cell, sex).methods

    def fusible(self, cell: Cell, sex: Sex) -> np.ndarray:
        """A score that is withheld from most of the population cannot be calibrated."""
        return np.isfinite(self._rehearsal(cell, sex).trials.scores).mean(0) >= 0.5

    def weigh(self, pairs: Pairs) -> Weighed:
        fitted = self._fitted(pairs.cell, pairs.sex, pairs.columns)
        contributions = fitted.calibration.contributions(fitted.combine(pairs.scores))
        if contributions.shape != pairs.scores.shape:
            # The neural combiner does not say what each method added.
            contributions = np.broadcast_to(contributions / len(pairs.columns), pairs.scores.shape)
        same, count = fitted.trials.same, len(pairs.scores)
        cllr = metrics.cllr(fitted.log10_lrs[same], fitted.log10_lrs[~same])
        return Weighed(
            contributions,
            np.tile(supported_bounds(fitted.trials, fitted.log10_lrs), (count, 1)),
            np.full(count, cllr),
        )

    def prove(self, pair: Pairs) -> Proof:
        fitted, population = self._fitted(pair.cell, pair.sex, pair.columns), self._population
        rng = np.random.default_rng(SEED)
        validation = validate(fitted.trials, fitted.log10_lrs, rng)
        score = fitted.combine(pair.scores)[0]
        draws = [draw(score) for draw in calibration.bootstrap(fitted.trials, rng)]
        low, high = np.percentile(draws, [2.5, 97.5]) - fitted.calibration(score)
        reference = Reference(
            kind="starter" if population.is_starter else "population",
            name=population.name,
            fingerprint=population.fingerprint,
            speakers=fitted.trials.n_speakers,
            recordings=len(self._members(pair.sex)),
            conditions=f"Known: {describe(pair.cell.known)}. Questioned: {describe(pair.cell.questioned)}.",
        )
        shortcomings = []
        if population.is_starter:
            shortcomings.append(
                "The starter population is read speech, for learning. Use one that suits the case."
            )
        if validation.cllr_interval[1] >= 1:
            shortcomings.append(
                f"The validation cannot rule out that the method is uninformative here: Cllr may be as "
                f"high as {validation.cllr_interval[1]:.2f}. Add speakers, or try another method."
            )
        return Proof(reference, validation, np.array([min(low, 0), max(high, 0)]), tuple(shortcomings))

    def _measure_members(self, sex: Sex) -> list[Member]:
        chosen = self._with_sexes().of_sex(sex)
        recordings = list(zip(chosen.entries, chosen.hashes, strict=True))
        members = map_items(
            lambda item: Member.measured(*item, self._store),
            recordings,
            "Reading the population",
            self._progress,
        )
        return [member for member in members if member.condition.speech_s >= LEAST_MEMBER_SPEECH_S]

    def _estimate_sexes(self) -> Population:
        """Return the population with an estimate for each speaker whose sex it does not give."""
        entries = self._population.entries
        unstated = {entry.speaker: entry for entry in entries if entry.sex is None}
        estimates = map_items(
            lambda entry: estimate_sex(load_entry(entry, self._store.cache)), list(unstated.values())
        )
        sexes = dict(zip(unstated, estimates, strict=True))
        return replace(
            self._population, entries=tuple(replace(e, sex=e.sex or sexes[e.speaker]) for e in entries)
        )

    def _rehearse(self, cell: Cell, sex: Sex) -> Rehearsal:
        members = self._members(sex)
        require_speakers(_repeat_speakers(*labels_of([member.entry for member in members])), sex)
        for condition in (cell.known, cell.questioned):
            if np.mean([_is_worse(member.condition.channel, condition.channel) for member in members]) > 0.5:
                raise Uncalibrated(
                    "Most of the population is more filtered or noisier than this case, so it cannot be "
                    "matched to it. Use a population of better recordings."
                )
        return rehearse(self.scorers, members, cell, self._progress)

    def _fit(self, cell: Cell, sex: Sex, columns: tuple[int, ...]) -> _Fitted:
        every = self._rehearsal(cell, sex).trials
        trials = Trials(every.scores[:, columns], every.speakers, every.sessions)
        trials = trials.select(np.isfinite(trials.scores).all(1))
        require_speakers(len(np.unique(trials.speakers[trials.same])), sex)
        combine: Callable[[np.ndarray], np.ndarray] = np.asarray
        if self._combiner == "neural" and len(columns) > 1:
            combine, trials = _neurally_combined(trials)
        return _Fitted(trials, combine, calibration.calibrate(trials), calibration.cross_validate(trials))


def _repeat_speakers(speakers: np.ndarray, sessions: np.ndarray) -> int:
    return int((np.bincount(speakers[np.unique(sessions, return_index=True)[1]]) > 1).sum())


def require_speakers(count: int, sex: Sex) -> None:
    if count < LEAST_SPEAKERS:
        raise Uncalibrated(
            f"The population has {count} usable {_SEX_NAMES[sex]} speakers with two sessions, and at least "
            f"{LEAST_SPEAKERS} are needed. Add speakers, or loosen its filter."
        )


def _is_worse(own: Channel, wanted: Channel) -> bool:
    """Say whether a recording has already lost clearly more than the case has."""
    narrower = own.band_hz[1] < 0.8 * wanted.band_hz[1]
    return narrower or own.snr_db < min(wanted.snr_db - 6, 18)


def _neurally_combined(trials: Trials) -> tuple[Callable[[np.ndarray], np.ndarray], Trials]:
    """Return the combiner fitted to everyone, and the trials scored by its cross-validated output."""
    from forensicspk.evidence.combiner import fit_neural

    rng, same = np.random.default_rng(SEED), trials.same
    combined = np.zeros((len(same), 1))
    training, fold_of_trial = trials.folds(5)
    for fold, rows in enumerate(training):
        tested = fold_of_trial == fold
        combined[tested, 0] = fit_neural(trials.scores[rows], same[rows], rng)(trials.scores[tested])
    network = fit_neural(trials.scores, same, rng)
    return lambda scores: network(scores)[:, None], Trials(combined, trials.speakers, trials.sessions)
