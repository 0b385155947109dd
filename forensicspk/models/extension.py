"""High-order extension: estimate the cepstra that a model's means lack (Kim and Hansen, 2008)."""

from dataclasses import dataclass

import numpy as np

from forensicspk.features.cepstra import dct_matrix
from forensicspk.models.gmm import Gmm


@dataclass(frozen=True, eq=False)
class Extender:
    """auxiliary : a clean mixture on all `n_bands` cepstra of each stream, stream after stream."""

    auxiliary: Gmm
    n_bands: int

    def log_spectra(self, means: np.ndarray) -> np.ndarray:
        """Return the (K, n_streams, n_bands) log spectra of (K, n_streams, n_cepstra) means."""
        return self._extended(means, means, self.auxiliary.means) @ dct_matrix(self.n_bands)

    def log_spectral_variances(self, means: np.ndarray, variances: np.ndarray) -> np.ndarray:
        """Return the variances of those spectra: the diagonal of C' diag(v) C, not the inverse DCT of v."""
        return self._extended(means, variances, self.auxiliary.variances) @ dct_matrix(self.n_bands) ** 2

    def _extended(
        self, means: np.ndarray, low_orders: np.ndarray, auxiliary_values: np.ndarray
    ) -> np.ndarray:
        n_components, n_streams, n_cepstra = means.shape
        is_low = np.tile(np.arange(self.n_bands) < n_cepstra, n_streams)
        posteriors = self.auxiliary.marginal(is_low).posteriors(means.reshape(n_components, -1))
        extended = (posteriors @ auxiliary_values).reshape(n_components, n_streams, self.n_bands)
        extended[:, :, :n_cepstra] = low_orders
        return extended
