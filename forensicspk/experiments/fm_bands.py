"""Where FM features hold speaker information, and the filter banks that follow from it."""

from typing import get_args

import numpy as np

from forensicspk.errors import InputError
from forensicspk.experiments.pair_protocol import Corpus
from forensicspk.experiments.results import Findings, Plot, Series, Table
from forensicspk.experiments.setup import Setup
from forensicspk.features.fm import Extractor
from forensicspk.features.fm_banks import TELEPHONE_HZ, Bank, paper_banks, uniform_bank
from forensicspk.methods.fm import WIDE_BANK
from forensicspk.methods.fm_information import BandInformation, BandStudy
from forensicspk.parallel import map_items

BLOCK_SIZES = (5, 10)

_NARROWEST_HZ = 700


def run(setup: Setup) -> Findings:
    corpus = Corpus.load(setup, setup.entries, setup.sized(10, 400))
    low_hz, high_hz = corpus.band_hz
    narrow_hz = max(low_hz, TELEPHONE_HZ[0]), min(high_hz, TELEPHONE_HZ[1])
    if narrow_hz[1] - narrow_hz[0] < _NARROWEST_HZ:
        raise InputError(
            f"These recordings hold only {low_hz:.0f} to {high_hz:.0f} Hz: too little to divide."
        )
    banks = {"telephone": uniform_bank(narrow_hz)}
    held = np.flatnonzero((WIDE_BANK.lows_hz >= low_hz) & (WIDE_BANK.highs_hz <= high_hz))
    if len(held) > len(banks["telephone"].centres_hz):
        banks["wide"] = WIDE_BANK.subset(held)

    tables, plots = [], []
    for name, bank in banks.items():
        extractors = get_args(Extractor) if name == "telephone" and setup.size == "full" else ("all-pole",)
        labels = corpus.speakers, corpus.sessions, corpus.sexes
        studies: dict[str, BandStudy] = {
            extractor: BandStudy(corpus.recordings, labels, bank, extractor, setup.rng(name), setup.progress)
            for extractor in extractors
        }
        found = {key: study.information(setup.rng(name), setup.progress) for key, study in studies.items()}
        tables += [_measures(name, bank, found), _reallocation(name, bank, found["all-pole"])]
        plots += _curves(name, bank, found)
        if name == "wide":
            plots.append(_sliding_blocks(studies["all-pole"], setup))
    notes = [
        corpus.describe(),
        f"The recordings hold {low_hz:.0f} to {high_hz:.0f} Hz. Each gives up to 30 s of speech: the first "
        "half enrols, and the second is tested. The background models are trained on these speakers.",
        "A system that lacks a band is retrained. Error bars span 95% of a bootstrap over speakers.",
    ]
    return Findings(notes, tables, plots)


def _measures(name: str, bank: Bank, found: dict[str, BandInformation]) -> Table:
    header = ["Extractor", "Centre (Hz)", "J-measure", "KL distance", "EER rise", "Rise from", "Rise to"]
    rows = []
    for extractor, bands in found.items():
        values = np.column_stack(
            [bands.j_measure, bands.kl_distance, bands.eer_rises, *bands.eer_rise_intervals]
        )
        rows += [
            [extractor, round(hz), *row]
            for hz, row in zip(bank.centres_hz, values.round(3).tolist(), strict=True)
        ]
    return Table(f"{name}-measures", f"The {name} band: EER rises in percentage points", header, rows)


def _reallocation(name: str, bank: Bank, bands: BandInformation) -> Table:
    learned = paper_banks(bank, bands.eer_rises)
    first, second = learned["reallocation-1"], learned["reallocation-2"]
    rows = np.column_stack([first.centres_hz, first.widths_hz, second.widths_hz]).round().astype(int).tolist()
    header = ["Centre", "Width, reallocation 1", "Width, reallocation 2"]
    return Table(f"{name}-bank", f"The filters learned for the {name} band (Hz)", header, rows)


def _curves(name: str, bank: Bank, found: dict[str, BandInformation]) -> list[Plot]:
    def plot(stem: str, title: str, y_label: str, series: list[Series]) -> Plot:
        return Plot(f"{name}-{stem}", f"{title}: the {name} band", "Band centre (Hz)", y_label, series)

    x = bank.centres_hz.tolist()
    j = [Series(key, x, bands.j_measure.tolist()) for key, bands in found.items()]
    kl = [Series(key, x, bands.kl_distance.tolist()) for key, bands in found.items()]
    rises = [
        Series(key, x, bands.eer_rises.tolist(), (np.ptp(bands.eer_rise_intervals, 0) / 2).tolist())
        for key, bands in found.items()
    ]
    return [
        plot("j", "J-measure", "Scatter between speakers / within", j),
        plot("kl", "Distance between speakers' models", "Mean KL distance (nats)", kl),
        plot("leave-one-out", "Leaving out one band", "Rise in EER (percentage points)", rises),
    ]


def _sliding_blocks(study: BandStudy, setup: Setup) -> Plot:
    """Identify the speakers from a few adjacent bands at a time."""

    def identified_percent(bands: np.ndarray) -> float:
        trials, tests = study.trials(bands)
        best = np.full((2, tests.max() + 1), -np.inf)
        np.maximum.at(best, (trials.same.astype(int), tests), trials.scores[:, 0])
        enrolled = np.isfinite(best[1])
        return float(100 * np.mean(best[1, enrolled] > best[0, enrolled]))

    series = []
    for size in BLOCK_SIZES:
        starts = range(0, len(study.bank.centres_hz) - size + 1, setup.sized(4, 1))
        blocks = [np.arange(start, start + size) for start in starts]
        rates = map_items(identified_percent, blocks, f"Identifying from {size} bands", setup.progress)
        series.append(
            Series(f"{size} bands", [float(study.bank.centres_hz[b].mean()) for b in blocks], rates)
        )
    title = "Identification from adjacent bands"
    return Plot("wide-blocks", title, "Centre of the block (Hz)", "Correct (%)", series)
