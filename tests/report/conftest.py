import pytest

from tests.case.conftest import asked, case, stand_in  # noqa: F401


@pytest.fixture(autouse=True)
def _own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICSPK_HOME", str(tmp_path / "home"))
