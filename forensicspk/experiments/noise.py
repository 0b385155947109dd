"""The five experiments of May, van de Par and Kohlrausch (2012), and one on masks that go beyond theirs."""

from collections.abc import Mapping
from dataclasses import replace

from forensicspk.experiments.identification import Identification
from forensicspk.experiments.noise_sweep import Contender, estimated, ideal, ideal_with_errors, sweep
from forensicspk.experiments.results import Cell, Findings, Plot, Series, Table
from forensicspk.experiments.setup import Setup
from forensicspk.masks.estimate import DEFAULT_MASK, PAPER_MASK, MaskSettings, Tracker

MODELS = {"plain": "GMM", "sex-ubm": "GMM-UBM"}
TRACKERS: dict[Tracker, str] = {
    "initial50ms": "Initial50ms",
    "hirsch95": "Hirsch95",
    "doblinger95": "Doblinger95",
    "cohen02": "Cohen02",
    "lin03": "Lin03",
    "lin03mod": "Lin03Mod",
    "martin06": "Martin06",
    "rangachari06": "Rangachari06",
}
ESTIMATORS = {
    "Magnitude subtraction, 1×": replace(PAPER_MASK, gain="magnitude", over_subtraction=1),
    "Magnitude subtraction, 3×": replace(PAPER_MASK, gain="magnitude", over_subtraction=3),
    "Power subtraction, 1×": replace(PAPER_MASK, gain="power", over_subtraction=1),
    "Power subtraction, 3×": replace(PAPER_MASK, gain="power", over_subtraction=3),
    "MMSE-STSA": replace(PAPER_MASK, gain="mmse-stsa"),
    "Log-STSA": PAPER_MASK,
}


def mask_errors(setup: Setup) -> Findings:
    task, contenders = Identification(setup), {}
    for kind, title in MODELS.items():
        system = task.enrol(kind, setup.sized(8, 64))
        contenders[f"{title}, ideal mask"] = Contender(system, ideal)
        contenders[f"{title}, 20% false cells"] = Contender(system, ideal_with_errors)
    table, plots = sweep(task, contenders, task.noises[:1]).accuracies(task.group)
    return Findings(task.notes, [table], plots)


def noise_trackers(setup: Setup) -> Findings:
    return _compare_masks(
        setup, {title: replace(PAPER_MASK, tracker=name) for name, title in TRACKERS.items()}
    )


def speech_estimators(setup: Setup) -> Findings:
    return _compare_masks(setup, ESTIMATORS)


def training_data(setup: Setup) -> Findings:
    task, mask = Identification(setup, most_speakers=20, most_sentences=250), estimated(PAPER_MASK)
    amounts = sorted({min(n, task.n_sentences) for n in setup.sized((5, 10), (13, 25, 50, 125, 250))})
    sizes, noise = setup.sized((4, 8), (16, 32, 64, 128, 256)), task.noises[0]
    rows, series = list[list[Cell]](), []
    for kind, title in MODELS.items():
        best = []
        for amount in amounts:
            contenders = {str(size): Contender(task.enrol(kind, size, amount), mask) for size in sizes}
            found = sweep(task, contenders, [noise], [0])
            accuracies = [task.accuracy(found.scores[name, noise, 0]) for name in contenders]
            rows.append([title, amount, *(accuracy.mean for accuracy in accuracies)])
            best.append(max(accuracies, key=lambda accuracy: accuracy.mean))
        series.append(Series(title, amounts, [a.mean for a in best], [a.error for a in best]))
    title = f"Identification accuracy (%) in {noise} at 0 dBA"
    return Findings(
        task.notes,
        [Table("accuracy", title, ["Model", "Sentences", *(f"K = {size}" for size in sizes)], rows)],
        [Plot("accuracy", f"{title}, at the best K", "Sentences for each speaker", "Accuracy (%)", series)],
    )


def mfcc_baselines(setup: Setup) -> Findings:
    task, mask = Identification(setup), estimated(PAPER_MASK)
    contenders: dict[str, Contender] = {}
    for kind, title in MODELS.items():
        size = setup.sized(8, 128)
        masked, mfcc_size = task.enrol(kind, size), size // 4 if kind == "plain" else size
        plain, reduced = (task.enrol(kind, mfcc_size, features=name) for name in ("mfcc", "mfcc-nr"))
        contenders |= {
            f"{title}, ideal mask": Contender(masked, ideal),
            f"{title}, Lin03Mod mask": Contender(masked, mask),
            f"{title}, MFCC": Contender(plain),
            f"{title}, MFCC NR": Contender(reduced),
            # Clean speech has no noise to take away, so its models are the plain MFCC's.
            f"{title}, MFCC NR IDEAL": Contender(replace(reduced, known=plain.known), true_noise=True),
        }
    contenders["GMM-UBM, learned mask"] = Contender(masked, estimated(DEFAULT_MASK))
    found = sweep(task, contenders)
    results = [found.accuracies(group) for group in sorted({task.group, task.n_speakers})]
    return Findings(task.notes, [table for table, _ in results], [p for _, plots in results for p in plots])


def learned_mask(setup: Setup) -> Findings:
    task, paper, learned = Identification(setup), estimated(PAPER_MASK), estimated(DEFAULT_MASK)
    binary, fuzzy = (task.enrol("ubm", setup.sized(8, 128), recipe="tuned", fuzzy=f) for f in (False, True))
    contenders = {
        "Ideal": Contender(binary, ideal),
        "Learned": Contender(binary, learned),
        "Learned, fuzzy": Contender(fuzzy, learned),
        "Lin03Mod": Contender(binary, paper),
        "Lin03Mod, fuzzy": Contender(fuzzy, paper),
    }
    found = sweep(task, contenders)
    rows = list[list[Cell]]()
    for noise in found.noises:
        low, ours, high = (found.accuracy(name, noise, 0) for name in ("Lin03Mod", "Learned", "Ideal"))
        rows.append([noise, low, ours, high, 100 * (ours - low) / (high - low) if high > low else None])
    gap = Table(
        "gap", "Accuracy (%) at 0 dBA", ["Noise", "Lin03Mod", "Learned", "Ideal", "Gap closed (%)"], rows
    )
    (accuracy, plots), (roc, roc_plot) = found.accuracies(task.group), found.roc(["Learned", "Lin03Mod"])
    notes = [*task.notes, "Every mask is scored by the default recipe of bounded-md."]
    return Findings(notes, [gap, accuracy, roc], [*plots, roc_plot])


def _compare_masks(setup: Setup, masks: Mapping[str, MaskSettings]) -> Findings:
    task = Identification(setup)
    system = task.enrol("plain", setup.sized(4, 16))
    contenders = {name: Contender(system, estimated(settings)) for name, settings in masks.items()}
    found = sweep(task, contenders | {"Ideal mask": Contender(system, ideal)})
    (accuracy, plots), (roc, roc_plot) = found.accuracies(task.group), found.roc(list(masks))
    return Findings(task.notes, [accuracy, roc], [*plots, roc_plot])
