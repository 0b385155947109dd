import pytest

from forensicspk.audio.intake import read_recording
from forensicspk.audio.selection import speech_from_samples
from forensicspk.audio.speech import RATE
from forensicspk.corpus.manifest import read_manifest


@pytest.fixture(scope="session")
def voices(shared):
    """Ten seconds each of eight speakers that no estimator was trained on."""
    entries = {entry.speaker: entry for entry in read_manifest(shared / "speech/population/manifest.csv")}
    chosen = list(entries.values())[::5][:8]
    return [speech_from_samples(read_recording(e.path).source(None).samples[: 10 * RATE]) for e in chosen]
