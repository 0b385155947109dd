import hashlib
import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from forensicspk.cli import forensicspk
from forensicspk.engine import models
from forensicspk.engine.downloads import downloaded
from forensicspk.engine.models import add_model, download_model, installed_model, list_models
from forensicspk.errors import Cancelled, InputError
from forensicspk.progress import silent
from tests.speaker_models import serving, write_model


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICSPK_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serve a tiny model at each published model's pinned address, and return its hash."""
    for model in models.PUBLISHED:
        path = write_model(tmp_path / "hub" / model.repository / "resolve" / model.revision / model.file)
    with serving(tmp_path / "hub") as address:
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        yield hashlib.sha256(path.read_bytes()).hexdigest()


def run(*arguments):
    return CliRunner().invoke(forensicspk, ["models", *map(str, arguments)])


def test_models_are_added_chosen_and_removed(tmp_path):
    assert installed_model() is None
    assert "Not installed" in run().stdout
    run("add", write_model(tmp_path / "my model (1).onnx"))
    run("add", write_model(tmp_path / "b.onnx", ("feature", "embedding")), "--name", "second")
    listed = json.loads(run("list", "--json").stdout)["installed"]
    assert [(m["name"], m["family"], m["in_use"]) for m in listed] == [
        ("my-model-1", "WeSpeaker", True),
        ("second", "3D-Speaker", False),
    ]
    run("use", "--none")
    assert installed_model() is None
    run("use", "SECOND")
    assert installed_model().read_bytes() == (tmp_path / "b.onnx").read_bytes()
    run("remove", "second")
    assert installed_model().name == "my-model-1.onnx"
    assert (tmp_path / "b.onnx").exists()
    assert run("remove", "second").exit_code == 2


def test_a_name_never_replaces_another_model_or_leaves_the_store(tmp_path):
    first = add_model(write_model(tmp_path / "a.onnx"))
    other = write_model(tmp_path / "b.onnx", ("feature", "embedding"))
    with pytest.raises(InputError, match="Another model is installed"):
        add_model(other, "A")
    with pytest.raises(InputError, match="cannot be a name"):
        add_model(other, "../b")
    assert list_models() == (first,)


def test_a_model_changed_after_installation_is_not_used(tmp_path):
    write_model(add_model(write_model(tmp_path / "a.onnx")).path, ("feature", "embedding"))
    with pytest.raises(InputError, match="has changed or gone"):
        installed_model()


def test_a_download_records_its_hash_and_revision(hub):
    assert run("download", "campplus").exit_code == 0
    (model,) = list_models()
    assert (model.sha256, model.source.split("@")[1]) == (hub, models.PUBLISHED[0].revision)


def test_a_known_hash_is_checked(hub, home, monkeypatch):
    with pytest.raises(InputError, match="wrong SHA-256"):
        download_model("resnet34")
    assert list(home.iterdir()) == []
    monkeypatch.setattr(models, "PUBLISHED", (replace(models.PUBLISHED[1], sha256=hub),))
    assert download_model("resnet34").path == installed_model()


def test_a_cancelled_download_leaves_nothing(hub, home):
    calls = []

    def cancel_once_data_arrives(*report):
        calls.append(report)
        if len(calls) > 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        download_model("campplus", cancel_once_data_arrives)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(("name", "message"), [("gone", "404"), ("large", "larger than it should be")])
def test_a_failed_download_says_why(tmp_path, name, message):
    (tmp_path / "large").write_bytes(bytes(101))
    with (
        serving(tmp_path) as address,
        pytest.raises(InputError, match=message),
        downloaded(f"{address}/{name}", None, 100, silent),
    ):
        pass


def test_a_download_follows_a_redirection(tmp_path):
    (tmp_path / "moved").mkdir()
    (tmp_path / "moved" / "index.html").write_text("content")
    with serving(tmp_path) as address, downloaded(f"{address}/moved", None, 100, silent) as path:
        assert path.read_text() == "content"
