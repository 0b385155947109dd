"""What an experiment finds, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Cell = str | int | float | None
Size = Literal["quick", "full"]


@dataclass(frozen=True)
class Table:
    """name : the stem of its file. The title gives the unit. A cell without a value is None."""

    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Series:
    """errors : the half-length of each point's error bar."""

    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    errors: Sequence[float] | None = None


@dataclass(frozen=True)
class Plot:
    """name : the stem of its file. The x values of bars are their names."""

    name: str
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    kind: Literal["lines", "bars"] = "lines"


@dataclass(frozen=True)
class Findings:
    """notes : sentences that say how the protocol was scaled to the data."""

    notes: Sequence[str]
    tables: Sequence[Table]
    plots: Sequence[Plot]


@dataclass(frozen=True)
class ExperimentResult:
    """files : what was written, if a folder was given."""

    name: str
    manifest: Path
    size: Size
    seed: int
    notes: Sequence[str]
    tables: Sequence[Table]
    plots: Sequence[Plot]
    files: Sequence[Path] = ()
