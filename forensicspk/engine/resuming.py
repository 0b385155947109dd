"""The finished part of a batch, kept beside its output so that an interrupted run carries on."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from forensicspk.engine.results import ScoreTable
from forensicspk.errors import InputError
from forensicspk.storage import from_json, load_arrays, nested, save_arrays, section, to_json


def resume_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.resume.npz")


def save_progress(path: Path, fingerprint: str, table: ScoreTable, done: np.ndarray) -> None:
    """Keep scores alone: nothing of a recording's sound or features."""
    kinds = {reasons: index for index, reasons in enumerate(dict.fromkeys(table.reasons.values()))}
    declined = np.array([(*pair, kinds[reasons]) for pair, reasons in table.reasons.items()], int)
    arrays = {
        "fingerprint": np.array(fingerprint),
        "done": done,
        "scores": table.scores,
        "log10_lrs": table.log10_lrs,
        "declined": declined,
        "reasons": np.array(to_json(list(kinds))),
    }
    save_arrays(path, arrays | nested("raw", table.raw_scores), compress=False)


def restore_progress(path: Path, fingerprint: str, table: ScoreTable, done: np.ndarray) -> None:
    """Fill in the pairs that a run of this very job finished. Any other state is ignored."""
    with suppress(InputError):
        saved = load_arrays(path)
        if str(saved.get("fingerprint")) == fingerprint:
            done[:], table.scores[:], table.log10_lrs[:] = saved["done"], saved["scores"], saved["log10_lrs"]
            table.raw_scores.update(section("raw", saved))
            kinds = from_json(saved["reasons"].item(), list[tuple[str, ...]])
            table.reasons.update({(i, j): kinds[kind] for i, j, kind in saved["declined"].tolist()})
