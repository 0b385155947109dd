"""Every method, by the name that the window, the command line and the report use."""

from forensicspk.methods.base import Fusion, Method
from forensicspk.methods.bounded import BoundedMarginalisation
from forensicspk.methods.embedding import Embedding
from forensicspk.methods.gmm_ubm import GmmUbm
from forensicspk.methods.mfm import MissingFeatureMasking
from forensicspk.methods.mfr import MissingFeatureReconstruction
from forensicspk.methods.network import Network

METHODS: dict[str, type[Method] | Fusion] = {
    "gmm-ubm": GmmUbm,
    "mfr": MissingFeatureReconstruction,
    "mfm-he": MissingFeatureMasking,
    "bounded-md": BoundedMarginalisation,
    "network": Network,
    "embedding": Embedding,
}
