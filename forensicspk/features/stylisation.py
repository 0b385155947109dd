"""Reduce a contour to the few straight lines that follow it within a tolerance."""

from dataclasses import dataclass

import numpy as np

from forensicspk.audio.levels import runs
from forensicspk.audio.speech import FRAMES_PER_S

SHORTEST_LINE_FRAMES = 5


@dataclass(frozen=True, eq=False)
class Stylised:
    """A piecewise-linear contour. Each array has one value per frame.

    values : NaN where the contour is undefined.
    slopes : per second, of the line that the frame lies on; NaN where the contour is undefined.
    nodes : whether a line starts or ends here.
    """

    values: np.ndarray
    slopes: np.ndarray
    nodes: np.ndarray

    def frames(self, start: int, stop: int) -> "Stylised":
        return Stylised(self.values[start:stop], self.slopes[start:stop], self.nodes[start:stop])


def stylise(contour: np.ndarray, tolerance: float) -> Stylised:
    """Split each unbroken run of the contour at its worst point, until all lie within `tolerance`.

    NaN breaks a run. No line is shorter than 50 ms, so shorter runs become undefined.
    """
    from forensicspk.features.stylisation_kernels import fit_lines

    spans = runs(np.isfinite(contour))
    spans = spans[spans[:, 1] - spans[:, 0] > SHORTEST_LINE_FRAMES]
    values, steps, nodes = fit_lines(contour.astype(np.float64), spans, tolerance, SHORTEST_LINE_FRAMES)
    return Stylised(values, steps * FRAMES_PER_S, nodes)
