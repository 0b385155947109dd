"""The yardstick's figures for one system: `accuracy.py [CONDITION...] [-- OPTIONS OF score]`."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from timing import YARDSTICK, python, rendered_trials

from forensicspk.paths import home

UNDAMAGED = ("clean", "short")
DEGRADED = ("band2k", "band3k", "phone", "babble", "noise", "street", "covert")


def measure(condition: str, options: list[str]) -> dict[str, float]:
    manifests = rendered_trials() / "known.csv", rendered_trials() / f"{condition}.csv"
    with tempfile.TemporaryDirectory() as folder:
        scores = Path(folder) / "scores.csv"
        python("-m", "forensicspk", "score", *manifests, "--out", scores, *options, home=home())
        return json.loads(python(YARDSTICK / "measure.py", *manifests, scores))


def main() -> None:
    arguments = [*sys.argv[1:], "--"]
    conditions, options = arguments[: arguments.index("--")], arguments[arguments.index("--") + 1 : -1]
    figures = {}
    for condition in conditions or (*UNDAMAGED, *DEGRADED):
        figures[condition] = measure(condition, options)
        print(condition, json.dumps(figures[condition]), flush=True)
    if set(DEGRADED) <= set(figures):
        means = {
            name: statistics.geometric_mean(figures[c][name] for c in DEGRADED) for name in ("eer", "cllr")
        }
        print(f"degraded mean: EER {means['eer']:.2f}%, Cllr {means['cllr']:.3f}")


if __name__ == "__main__":
    main()
