"""The five FM filter banks, alone and fused with cepstra (Thiruvaran, Ambikairajah and Epps, 2009)."""

from typing import get_args

from forensicspk.experiments.pair_protocol import PairProtocol
from forensicspk.experiments.results import Cell, Findings, Plot, Series, Table
from forensicspk.experiments.setup import Setup
from forensicspk.features.fm import Extractor
from forensicspk.features.fm_banks import BankName

_CEPSTRAL = ("gmm-ubm", "gmm-svm")


def run(setup: Setup) -> Findings:
    enrolment_s, test_s = setup.sized((15.0, 5.0), (60.0, 15.0))
    protocol = PairProtocol(setup, enrolment_s, test_s)
    cepstral = {name: protocol.scores(protocol.method(name), f"Scoring {name}") for name in _CEPSTRAL}

    rows: list[list[Cell]] = []
    series = []
    for extractor in setup.sized(get_args(Extractor)[:1], get_args(Extractor)):
        eers = {}
        for bank in get_args(BankName):
            scores = protocol.scores(protocol.method("fm", extractor=extractor, bank=bank), f"Scoring {bank}")
            fusions = [protocol.fused(baseline, scores) for baseline in cepstral.values()]
            rows.append([extractor, bank, *(x for s in (scores, *fusions) for x in protocol.figures(s))])
            if (rate := protocol.figures(scores)[0]) is not None:
                eers[bank] = rate
        series.append(Series(extractor, list(eers), list(eers.values())))

    systems = ["FM", *(f"with {name}" for name in _CEPSTRAL)]
    header = [
        "Extractor",
        "Bank",
        *(f"{system} {figure}" for system in systems for figure in ("EER", "minDCF")),
    ]
    baselines: list[list[Cell]] = []
    for name, scores in cepstral.items():
        baselines.append([name, *protocol.figures(scores)])
        baselines.append([f"{name}, calibrated", *protocol.figures(protocol.calibrated(scores))])
    return Findings(
        notes=[
            *protocol.notes(),
            f"Enrolment is up to {enrolment_s:g} s of speech, and a test up to {test_s:g} s.",
            "The reallocated banks are learned with the background models, never from these speakers.",
            "Fusion is logistic, and has seen neither speaker of the trial that it scores. Compare it "
            "with the calibrated baselines, which pass through the same folds.",
        ],
        tables=[
            Table(
                "cepstral", "Cepstra alone: EER (%) and minDCF × 100", ["System", "EER", "minDCF"], baselines
            ),
            Table("banks", "FM alone and fused: EER (%) and minDCF × 100", header, rows),
        ],
        plots=[Plot("banks", "FM alone, by filter bank", "Bank", "EER (%)", series, "bars")],
    )
