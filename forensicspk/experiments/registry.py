"""Every experiment, by the name that the command line and the window use."""

from collections.abc import Callable
from dataclasses import dataclass

from forensicspk.experiments.results import Findings
from forensicspk.experiments.setup import Setup


@dataclass(frozen=True)
class Experiment:
    summary: str
    run: Callable[[Setup], Findings]


EXPERIMENTS: dict[str, Experiment] = {}
