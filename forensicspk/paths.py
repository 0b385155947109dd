"""Where the shipped resources and the user's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent

# A wheel holds the folder inside the package; a checkout holds it alongside.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def home() -> Path:
    """Return the folder of the cache, the models and the settings. It may not exist yet."""
    return Path(os.environ.get("FORENSICSPK_HOME") or platformdirs.user_data_dir("forensicspk", False))
