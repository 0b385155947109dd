"""Linear prediction of many frames at once (Makhoul, 1975)."""

import numpy as np


def reflection_coefficients(correlations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (n_frames, order) coefficients and the power left unpredicted, by Levinson's recursion.

    correlations : (n_frames, order + 1) autocorrelations, from lag 0.
    """
    lags = np.ascontiguousarray(correlations.T)
    inverse, error = np.zeros_like(lags), lags[0].copy()
    inverse[0] = 1
    reflections = np.empty_like(lags[1:])
    for order in range(1, len(lags)):
        reflection = reflections[order - 1] = (
            -np.einsum("ij,ij->j", inverse[:order], lags[order:0:-1]) / error
        )
        _extend(inverse, order, reflection)
        error *= 1 - reflection**2
    return reflections.T, error


def inverse_filters(reflections: np.ndarray) -> np.ndarray:
    """Return (n_frames, order + 1) taps, the first of them 1, that whiten each frame."""
    inverse = np.zeros((reflections.shape[1] + 1, len(reflections)), reflections.dtype)
    inverse[0] = 1
    for order, reflection in enumerate(reflections.T, 1):
        _extend(inverse, order, reflection)
    return inverse.T


def _extend(inverse: np.ndarray, order: int, reflection: np.ndarray) -> None:
    inverse[1 : order + 1] += reflection * inverse[order - 1 :: -1]
