"""The trained parameters that ship for measuring and reproducing conditions."""

from functools import cache

from forensicspk.paths import RESOURCES
from forensicspk.storage import Arrays, load_arrays, section


@cache
def builtin(part: str) -> Arrays:
    return section(part, load_arrays(RESOURCES / "builtin" / "conditions.npz"))
