"""The ways of modelling prosodic NERFs, alone and combined with cepstra (Kajarekar et al., 2004)."""

from dataclasses import replace
from typing import Any

import numpy as np

from forensicspk.evidence.combiner import cross_validate_neural
from forensicspk.experiments.pair_protocol import FEWEST_SPEAKERS, PairProtocol
from forensicspk.experiments.results import Cell, Findings, Plot, Series, Table
from forensicspk.experiments.setup import Setup
from forensicspk.methods.nerf import Regions
from forensicspk.methods.nerf_models import MOST_PATTERNS

PRIOR_ODDS = 10.0

_SPEECH_S = 180.0
_THREE_PATTERNS = "Method 2, three patterns"
_SYSTEMS: dict[str, dict[str, Any]] = {
    "Complete vectors only": {"modelling": "complete"},
    "Method 1, three patterns": {"modelling": "method-1"},
    "Method 1, more patterns": {"modelling": "method-1", "patterns": MOST_PATTERNS},
    _THREE_PATTERNS: {"modelling": "method-2"},
    "Method 2": {"modelling": "method-2"},
    "Method 3": {"modelling": "method-3"},
    "Method 3, 1 s pauses": {"modelling": "method-3", "regions": "pause-1s"},
}


def run(setup: Setup) -> Findings:
    protocol = PairProtocol(setup, _SPEECH_S, _SPEECH_S)
    plain, mapped = (
        protocol.scores(protocol.method("gmm-ubm", handset_normalisation=mapping), "Scoring cepstra")
        for mapping in (False, True)
    )
    voices: dict[str, list[list[Regions]]] = {}
    rows: list[list[Cell]] = []
    eers = {}
    for name, options in _SYSTEMS.items():
        method = protocol.method("nerf", **options)
        if (kind := method.options.regions) not in voices:
            voices[kind] = [protocol.voices(method, side, "Measuring prosody") for side in protocol.speech]
        known, questioned = voices[kind]
        n_vectors = sum(len(voice.vectors) for voice in questioned)
        if name == _THREE_PATTERNS:
            covers = protocol.method("nerf", modelling="method-1").model.covers
            known, questioned = (
                [replace(voice, vectors=voice.vectors[covers(voice.vectors)]) for voice in side]
                for side in (known, questioned)
            )
        used = sum(int(method.model.covers(voice.vectors).sum()) for voice in questioned) / max(1, n_vectors)
        scores = method.score(known, questioned)[*protocol.pairs.T]
        figures = _eers(protocol, mapped, scores)
        rows.append([name, round(100 * used), round(100 * np.isfinite(scores).mean()), *figures])
        # An EER over a few well-served pairs would look better than it is beside the others.
        if figures[0] is not None and np.isfinite(scores).mean() > 0.5:
            eers[name] = figures[0]

    header = ["System", "Vectors used", "Pairs scored", "EER alone", "EER, logistic", "EER, neural"]
    baselines: list[list[Cell]] = [
        ["gmm-ubm", protocol.figures(plain)[0]],
        ["gmm-ubm, handset normalised", protocol.figures(mapped)[0]],
        ["gmm-ubm, handset normalised and calibrated", protocol.figures(protocol.calibrated(mapped))[0]],
    ]
    counts = [len(voice.vectors) for voice in voices["pause-500ms"][1]]
    notes = [
        *protocol.notes(),
        f"The median test has {np.median(counts):g} regions between pauses of 500 ms. An EER alone is "
        "over the pairs that it scores; combined, it is over all pairs.",
        "Both combiners take the handset-normalised baseline, and have seen neither speaker of a trial. "
        f"The network is trained at prior odds of {PRIOR_ODDS:g} to 1, as in the paper.",
    ]
    tables = [
        Table("cepstral", "The cepstral baseline (%)", ["System", "EER"], baselines),
        Table("systems", "NERFs alone and combined with cepstra (%)", header, rows),
    ]
    series = [Series("Alone", list(eers), list(eers.values()))]
    return Findings(notes, tables, [Plot("alone", "NERFs alone", "System", "EER (%)", series, "bars")])


def _eers(protocol: PairProtocol, cepstral: np.ndarray, prosodic: np.ndarray) -> list[float | None]:
    """Return the EER alone and under each combiner; none where too few speakers were scored."""
    if protocol.repeat_speakers(prosodic) < FEWEST_SPEAKERS:
        return [None] * 3
    trials = protocol.trials(cepstral, prosodic)
    neural = cross_validate_neural(trials, protocol.setup.rng("combiner"), PRIOR_ODDS)
    return [protocol.figures(scores)[0] for scores in (prosodic, protocol.fused(cepstral, prosodic), neural)]
