import hashlib
import io
import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from forensicspk.cli import forensicspk
from forensicspk.corpus.population import read_population
from forensicspk.engine import starter
from forensicspk.engine.populations import list_populations, summarise_population
from tests.speaker_models import serving


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("FORENSICSPK_HOME", str(tmp_path / "home"))


def run(*arguments):
    return CliRunner().invoke(forensicspk, ["population", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path):
    """15 women with two sessions, and 15 men of whom one has only one."""
    speakers = [(f"{sex}{number}", sex) for sex in "fm" for number in range(15)]
    for path in [tmp_path / "lab" / name / session / "a.wav" for name, _ in speakers for session in "12"][
        :-1
    ]:
        path.parent.mkdir(parents=True)
        path.write_text(str(path))
    (tmp_path / "lab" / "speakers.csv").write_text("\n".join(map(",".join, [("speaker", "sex"), *speakers])))
    return tmp_path / "lab"


def test_check_says_which_sex_is_large_enough(folder):
    summary = json.loads(run("check", folder, "--quick", "--json").stdout)
    assert [tuple(group.values()) for group in summary["groups"]] == [
        ("female", 15, 15, 30, True),
        ("male", 15, 14, 29, False),
    ]
    assert summary["columns"] == {"sex": {"f": 30, "m": 29}}


def test_a_built_population_is_found_by_name_and_removed_without_its_sound(folder):
    assert "Large enough" in run("build", folder, "--name", "Lab women", "--where", "sex=female").stdout
    assert read_population(Path("Lab women")).fingerprint == read_population(folder, {"sex": "f"}).fingerprint
    assert run("build", folder, "--name", "lab women").exit_code == 2
    assert "Lab women" in run("list").stdout
    run("remove", "Lab women")
    assert (list_populations(), len(list(folder.rglob("*.wav")))) == ((), 59)


def test_listening_finds_a_copy_in_another_format_and_bad_files(shared, tmp_path):
    samples, rate = soundfile.read(shared / "speech/population/ls116/ls116-288045.opus", 16 * 16_000)
    sounds = {"a.wav": samples[: 8 * rate], "b.mp3": samples[rate : 8 * rate], "c.wav": samples[8 * rate :]}
    for name, sound in (sounds | {"d.wav": samples[:rate]}).items():
        soundfile.write(tmp_path / name, sound, rate)
    (tmp_path / "e.wav").write_text("not sound")
    rows = [f"{name},x,{name}" for name in (*sounds, "d.wav", "e.wav")]
    (tmp_path / "manifest.csv").write_text("\n".join(["path,speaker,session", *rows]))
    summary = summarise_population(tmp_path, listen=True)
    assert len(summary.faults) == 2
    assert "e.wav" in summary.faults[0]
    assert "“a.wav” and “b.mp3” hold the same stretch" in summary.faults[1]
    assert "“d.wav” holds" in summary.notes[-1]
    assert run("check", tmp_path).exit_code == 2


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Serve a LibriSpeech of three chapters. Utterance n of chapter c holds the value c + n."""
    files = {}
    for speaker, chapter, number in [(84, 100, 1), (84, 200, 0), (84, 100, 0), (84, 100, 40), (174, 300, 0)]:
        flac = io.BytesIO()
        soundfile.write(flac, np.full(800, chapter + number, np.int16), 16_000, format="FLAC")
        files[f"dev-clean/{speaker}/{chapter}/{speaker}-{chapter}-{number:04}.flac"] = flac.getvalue()
    files["SPEAKERS.TXT"] = (
        b";ID  |SEX| SUBSET\n84   | F | dev-clean | 8.0 | -\n174  | M | dev-clean | 8.0 | -\n"
    )
    path = tmp_path / "dev-clean.tar.gz"
    with tarfile.open(path, "w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"LibriSpeech/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    monkeypatch.setattr(starter, "ARCHIVE_SHA256", hashlib.sha256(path.read_bytes()).hexdigest())
    with serving(tmp_path) as address:
        monkeypatch.setattr(starter, "ARCHIVE_URL", f"{address}/{path.name}")
        yield path


@pytest.mark.parametrize("offline", [False, True])
def test_the_starter_has_a_recording_for_each_chapter_and_says_it_is_read_speech(archive, offline):
    assert "read speech" in run("download", *(["--archive", archive] if offline else [])).stdout
    entries = read_population(Path(starter.STARTER_NAME)).entries
    assert [(e.speaker, e.session, e.sex) for e in entries] == [
        ("174", "300", "m"),
        ("84", "100", "f"),
        ("84", "200", "f"),
    ]
    np.testing.assert_array_equal(
        soundfile.read(entries[1].path, dtype="int16")[0], np.repeat([100, 101], 800)
    )
    run("build", starter.STARTER_NAME, "--name", "part", "--where", "sex=f")
    assert read_population(Path("part")).is_starter
    run("remove", starter.STARTER_NAME)
    assert not entries[0].path.exists()


def test_a_starter_with_another_hash_is_refused(archive):
    archive.write_bytes(archive.read_bytes() + b"\0")
    assert "wrong SHA-256" in run("download").stderr
    assert "is not LibriSpeech" in run("download", "--archive", archive).stderr
    assert list_populations() == ()
