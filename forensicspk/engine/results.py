"""What the engine answers. All but `Picture` are frozen records that a case stores as JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from forensicspk.audio.recording import Finding
from forensicspk.audio.speech import Segment, Speech
from forensicspk.conditions.condition import Condition
from forensicspk.engine.requests import CompareRequest, Sex, System
from forensicspk.evidence.validation import Validation
from forensicspk.masks.mask import Mask

Grade = Literal["validated", "indicative", "declined"]


@dataclass(frozen=True)
class Inspection:
    """One exhibit's facts, and the condition of the selected speech, after any corrections."""

    path: Path
    sha256: str
    codec: str
    sample_rate: int
    channels: int
    duration_s: float
    channel: int
    segments: tuple[Segment, ...]
    findings: tuple[Finding, ...]
    condition: Condition


@dataclass(frozen=True, eq=False)
class Picture:
    """What to draw for one exhibit. Methods without a mask of their own get the general estimate."""

    inspection: Inspection
    speech: Speech
    mask: Mask
    mask_is_scored: bool


@dataclass(frozen=True)
class Contribution:
    """One method's raw score (None if withheld), and the log10 LR that it adds (None if not fused)."""

    method: str
    raw_score: float | None
    log10_lr: float | None


@dataclass(frozen=True)
class LikelihoodRatio:
    """All in log10. `interval` covers 95% in a bootstrap over speakers, and is bounded too."""

    bounded: float
    unbounded: float
    bounds: tuple[float, float]
    interval: tuple[float, float]


@dataclass(frozen=True)
class Reference:
    """The speakers that the calibration rests on, and in plain words the conditions they were put in."""

    kind: Literal["built-in", "starter", "population"]
    name: str
    fingerprint: str
    speakers: int
    recordings: int
    conditions: str


@dataclass(frozen=True)
class Provenance:
    """What a replay must find again: package versions, the SHA-256 of each model, and the seed."""

    versions: dict[str, str]
    models: dict[str, str]
    seed: int


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of one request.

    score : comparable across pairs. The unbounded log10 LR, or if declined the first raw score, if any.
    lr : None when declined.
    reasons : why the grade is not `validated`, and what would fix it.
    remarks : other things that the reader should know.
    """

    request: CompareRequest
    grade: Grade
    score: float | None
    lr: LikelihoodRatio | None
    reasons: tuple[str, ...]
    remarks: tuple[str, ...]
    contributions: tuple[Contribution, ...]
    sex: Sex | None
    known: tuple[Inspection, ...]
    questioned: Inspection
    reference: Reference | None
    validation: Validation | None
    provenance: Provenance

    @property
    def method(self) -> str:
        return self.request.system.method

    @property
    def log10_lr(self) -> float | None:
        return None if self.lr is None else self.lr.bounded


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Every known file against every questioned one, named as their manifests name them.

    scores, log10_lrs : (n_known, n_questioned); NaN where there is none.
    reasons : why each declined (known, questioned) pair of indices was declined.
    failures : why each unreadable file was left out.
    raw_scores : each method's own (n_known, n_questioned) scores.
    """

    known: tuple[str, ...]
    questioned: tuple[str, ...]
    scores: np.ndarray
    log10_lrs: np.ndarray
    reasons: dict[tuple[int, int], tuple[str, ...]]
    failures: dict[str, str]
    raw_scores: dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A system's performance on a labelled corpus: same-sex pairs, across sessions.

    validation : the pairs' log10 LRs, bounded, with declined ones as 0.
    ranked : the same- and different-speaker pairs' scores, which give the EER, minDCF and DET curve.
    calibration : says where the LRs came from.
    component_eers, component_shares : each method's own EER in percent, and the share of pairs it scored.
    """

    manifest: Path
    system: System
    recordings: int
    validation: Validation
    ranked: tuple[np.ndarray, np.ndarray]
    declined_share: float
    calibration: str
    component_eers: dict[str, float]
    component_shares: dict[str, float]
    failures: dict[str, str]
    provenance: Provenance
