import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real speech beside the checkout."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the ../shared folder of real speech")
    return SHARED


@pytest.fixture(autouse=True, scope="session")
def _private_home(tmp_path_factory):
    """Keep tests away from the user's own cache, models and settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FORENSICSPK_HOME", str(tmp_path_factory.mktemp("home")))
        yield
