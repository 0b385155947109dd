"""Every method, by the name that the window, the command line and the report use."""

from forensicspk.methods.base import Fusion, Method
from forensicspk.methods.bounded import BoundedMarginalisation
from forensicspk.methods.embedding import Embedding
from forensicspk.methods.fm import Fm
from forensicspk.methods.gmm_svm import GmmSvm
from forensicspk.methods.gmm_ubm import GmmUbm
from forensicspk.methods.mfm import MissingFeatureMasking
from forensicspk.methods.mfr import MissingFeatureReconstruction
from forensicspk.methods.nerf import Nerf
from forensicspk.methods.network import Network

METHODS: dict[str, type[Method] | Fusion] = {
    "auto": Fusion(
        ("gmm-svm", "network", "bounded-md", "embedding"),
        "The strongest methods together, each weighed by how much it helps in the measured conditions.",
    ),
    "gmm-ubm": GmmUbm,
    "mfr": MissingFeatureReconstruction,
    "mfm-he": MissingFeatureMasking,
    "bounded-md": BoundedMarginalisation,
    "network": Network,
    "nerf": Nerf,
    "nerf-fusion": Fusion(("gmm-ubm", "nerf"), "Cepstra and prosody together. For long recordings."),
    "fm": Fm,
    "fm-fusion": Fusion(("gmm-ubm", "fm"), "Cepstra and frequency modulation together."),
    "gmm-svm": GmmSvm,
    "embedding": Embedding,
}
