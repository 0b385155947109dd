"""A back end for speaker embeddings: centre each side, damp what varies within a speaker, take the cosine."""

from dataclasses import dataclass

import numpy as np

DEFAULT_RIDGE = 3.0


@dataclass(frozen=True, eq=False)
class Whitening:
    """known_mean, questioned_mean : (d,). matrix : (d, d), applied to rows from the right."""

    known_mean: np.ndarray
    questioned_mean: np.ndarray
    matrix: np.ndarray

    def scores(self, known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
        """Return (n_known, n_questioned) cosines of (n, d) embeddings."""
        return cosines(
            (known - self.known_mean) @ self.matrix, (questioned - self.questioned_mean) @ self.matrix
        )


def fit_whitening(
    known: np.ndarray, questioned: np.ndarray, speakers: np.ndarray, ridge: float = DEFAULT_RIDGE
) -> Whitening:
    """Fit to (n, d) embeddings, where row i of both sides is speakers[i].

    ridge : added to the within-speaker covariance's diagonal, in units of its mean eigenvalue.
    """
    from scipy.linalg import solve_triangular

    known_mean, questioned_mean = known.mean(0), questioned.mean(0)
    centred = np.stack([known - known_mean, questioned - questioned_mean]).astype(np.float64)
    _, index, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    membership = index == np.arange(len(counts))[:, None]
    speaker_means = membership @ centred.mean(0) / counts[:, None]
    residuals = np.concatenate(centred - speaker_means[index])
    scatter, identity = residuals.T @ residuals, np.eye(known.shape[1])
    mean_eigenvalue = max(np.trace(scatter) / len(scatter), np.finfo(float).tiny)
    factor = np.linalg.cholesky(scatter / mean_eigenvalue + ridge * identity)
    return Whitening(known_mean, questioned_mean, solve_triangular(factor, identity, lower=True).T)


def cosines(known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
    return unit(known.astype(np.float64)) @ unit(questioned.astype(np.float64)).T


def unit(vectors: np.ndarray) -> np.ndarray:
    """Return the vectors on the last axis at length 1; zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
