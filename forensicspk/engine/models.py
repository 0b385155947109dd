"""The speaker models installed on this machine, and the one that comparisons use by default."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from forensicspk.engine.downloads import downloaded
from forensicspk.errors import InputError
from forensicspk.paths import home
from forensicspk.progress import Progress, silent
from forensicspk.storage import file_sha256, from_json, to_json, write_atomically


@dataclass(frozen=True)
class PublishedModel:
    """A file on Hugging Face, at a fixed revision. sha256 : None where it is not known in advance."""

    name: str
    summary: str
    repository: str
    file: str
    revision: str
    sha256: str | None


PUBLISHED = (
    PublishedModel(
        name="campplus",
        summary="CAM++ by 3D-Speaker, trained on Chinese and English; about 28 MB.",
        repository="csukuangfj/speaker-embedding-models",
        file="3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
        revision="0743f301363dec56491a490f6d6cbc9d67f9a3bf",
        sha256=None,
    ),
    PublishedModel(
        name="resnet34",
        summary="ResNet34 by WeSpeaker, trained on VoxCeleb; 27 MB, CC BY 4.0.",
        repository="Wespeaker/wespeaker-voxceleb-resnet34-LM",
        file="voxceleb_resnet34_LM.onnx",
        revision="f0c48c298fd835726c27956a5d617bad7115627e",
        sha256="7bb2f06e9df17cdf1ef14ee8a15ab08ed28e8d0ef5054ee135741560df2ec068",
    ),
)


@dataclass(frozen=True)
class InstalledModel:
    """source : the repository and revision, or the name of the file that it was added from."""

    name: str
    family: str
    sha256: str
    source: str
    in_use: bool = False

    @property
    def path(self) -> Path:
        return home() / "models" / f"{self.name}.onnx"


@dataclass(frozen=True)
class _Index:
    models: tuple[InstalledModel, ...]
    format: int = 1


def list_models() -> tuple[InstalledModel, ...]:
    try:
        return from_json(_index_path().read_bytes(), _Index).models if _index_path().is_file() else ()
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{_index_path()} cannot be read. Delete it, and add the models again.") from error


def installed_model() -> Path | None:
    """Return the model in use, after checking that it is still the file that was installed."""
    model = next((model for model in list_models() if model.in_use), None)
    if model and not (model.path.is_file() and file_sha256(model.path) == model.sha256):
        raise InputError(
            f"The speaker model “{model.name}” has changed or gone since it was installed. "
            f"Remove it (`forensicspk models remove {model.name}`), and add it again."
        )
    return model.path if model else None


def add_model(path: Path, name: str | None = None) -> InstalledModel:
    """Install a copy of an ONNX file. It comes into use if no other model is in use."""
    return _install(path, name or re.sub(r"[^\w+.-]+", "-", path.stem).strip("+-.")[:80], path.name)


def download_model(name: str, progress: Progress = silent) -> InstalledModel:
    """Fetch and install one of PUBLISHED."""
    from huggingface_hub import hf_hub_url

    from forensicspk.models.embedder import MAX_MODEL_BYTES

    model = next((model for model in PUBLISHED if model.name == name.casefold()), None)
    if model is None:
        raise InputError(f"“{name}” is not on offer. Choose {' or '.join(m.name for m in PUBLISHED)}.")
    url = hf_hub_url(model.repository, model.file, revision=model.revision)
    with downloaded(url, model.sha256, MAX_MODEL_BYTES, progress) as path:
        return _install(path, model.name, f"{model.repository}@{model.revision}")


def choose_model(name: str | None) -> None:
    """Bring an installed model into use, or with None use none."""
    with _changing() as models:
        chosen = None if name is None else _named(models, name)
        models[:] = [replace(model, in_use=model is chosen) for model in models]


def remove_model(name: str) -> None:
    """Delete an installed model. If it was in use, the first of the others takes its place."""
    with _changing() as models:
        removed = _named(models, name)
        removed.path.unlink(missing_ok=True)
        models.remove(removed)
        if removed.in_use and models:
            models[0] = replace(models[0], in_use=True)


def check_name(name: str) -> None:
    """Refuse a name that cannot be a file's name on every system."""
    if not re.fullmatch(r"\w[\w +.-]{0,79}(?<![ .])", name):
        raise InputError(f"“{name}” cannot be a name. Use up to 80 letters, digits, spaces and hyphens.")


def _install(path: Path, name: str, source: str) -> InstalledModel:
    from forensicspk.models.embedder import Embedder

    embedder = Embedder(path)
    check_name(name)
    with _changing() as models:
        namesake = next((model for model in models if model.name.casefold() == name.casefold()), None)
        if namesake and namesake.sha256 != embedder.sha256:
            raise InputError(f"Another model is installed as “{name}”. Remove it, or choose another name.")
        first = not any(model.in_use for model in models)
        model = namesake or InstalledModel(name, embedder.family.name, embedder.sha256, source, first)
        write_atomically(model.path, path.read_bytes())
        if not namesake:
            models.append(model)
    return model


def _named(models: list[InstalledModel], name: str) -> InstalledModel:
    for model in models:
        if model.name.casefold() == name.casefold():
            return model
    raise InputError(f"No model called “{name}” is installed. `forensicspk models` lists those that are.")


@contextmanager
def _changing() -> Iterator[list[InstalledModel]]:
    """Yield the list of models to change in place, while no other process can."""
    from filelock import FileLock

    try:
        with FileLock(_index_path().with_suffix(".lock"), timeout=60):
            models = list(list_models())
            yield models
            write_atomically(_index_path(), to_json(_Index(tuple(models))))
    except OSError as error:
        raise InputError(f"Cannot change {_index_path().parent}: {error.strerror or error}.") from error


def _index_path() -> Path:
    return home() / "models" / "models.json"
