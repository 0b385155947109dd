"""Every method, by the name that the window, the command line and the report use."""

from forensicspk.methods.base import Fusion, Method
from forensicspk.methods.embedding import Embedding
from forensicspk.methods.gmm_ubm import GmmUbm

METHODS: dict[str, type[Method] | Fusion] = {
    "gmm-ubm": GmmUbm,
    "embedding": Embedding,
}
