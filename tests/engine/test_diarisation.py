import numpy as np
import pytest
from click.testing import CliRunner

from forensicspk.audio.labels import read_labels
from forensicspk.audio.selection import speech_from_samples
from forensicspk.audio.speech import HOP, RATE, Segment, Speech
from forensicspk.cli import forensicspk
from forensicspk.engine.diarisation import diarise, seems_several_speakers
from forensicspk.engine.diarisation_turns import turns_of
from forensicspk.errors import InputError
from tests.recordings import INTERVIEW, shared_rows, sound, write_sound

TURN_S, LEAD_S = 4, 1.5


@pytest.fixture(scope="module")
def voices(shared):
    """Twenty seconds each of a woman and a man."""
    rows = [shared_rows(shared, "population", sex)[0] for sex in "fm"]
    return [speech_from_samples(sound(row["path"], 0, 20)).samples for row in rows]


@pytest.fixture(scope="module")
def call(voices):
    """Silence, and then the two voices in turn."""
    turns = np.stack([voice.reshape(-1, TURN_S * RATE) for voice in voices], 1)
    return np.pad(turns.ravel(), (round(LEAD_S * RATE), 0))


def run(*arguments):
    return CliRunner().invoke(forensicspk, ["diarize", *map(str, arguments)])


@pytest.mark.parametrize("neural", [True, False])
def test_the_turns_of_a_call_are_found_on_the_chosen_channel(shared, call, tmp_path, neural):
    path = write_sound(tmp_path / "call.wav", np.column_stack([call[::-1], call]))
    model = ["--model", shared / "models" / "campplus.onnx"] if neural else []
    assert run(path, "--channel", "right", *model, "--out", tmp_path / "turns.rttm").exit_code == 0
    turns = read_labels(tmp_path / "turns.rttm")
    found = [(time_s, turn.label) for turn in turns for time_s in np.arange(turn.start_s, turn.end_s, 0.1)]
    right = [label == f"Speaker_{1 + int((time_s - LEAD_S) // TURN_S) % 2}" for time_s, label in found]
    assert len(found) > 330
    assert np.mean(right) > 0.9


def test_two_speakers_are_noticed_and_one_is_not(voices, call):
    verdicts = [seems_several_speakers(speech_from_samples(samples)) for samples in (call, *voices)]
    assert verdicts == [True, False, False]


def test_a_second_speaker_late_in_a_long_recording_is_noticed(voices):
    samples = np.concatenate([np.tile(voices[0], 24), np.tile(voices[1], 6)])
    active = np.concatenate(
        [np.tile(speech_from_samples(v).active, n) for v, n in zip(voices, (24, 6), strict=True)]
    )
    assert seems_several_speakers(Speech(samples, active))


def test_turns_take_in_short_pauses_and_never_overlap():
    active = np.zeros(1000, bool)
    active[[*range(5, 100), *range(200, 300), *range(310, 400), *range(900, 1000)]] = True
    speech = Speech(np.zeros(1000 * HOP), active)
    assert turns_of(speech, np.repeat([7, 3], [195, 190])) == (
        Segment(0, 3.05, "Speaker 1"),
        Segment(3.05, 4.2, "Speaker 2"),
        Segment(8.8, 10, "Speaker 2"),
    )


@pytest.mark.parametrize(("end_s", "speakers"), [(1, None), (1, 3), (3, 12)])
def test_very_little_speech_still_gives_turns(tmp_path, end_s, speakers):
    turns = diarise(write_sound(tmp_path / "short.wav", sound(INTERVIEW, 0, end_s)), speakers=speakers)
    assert 0 <= turns[0].start_s < turns[-1].end_s <= end_s


def test_bad_input_is_refused_and_nothing_is_overwritten(tmp_path):
    silence = write_sound(tmp_path / "silence.wav", np.zeros(RATE))
    with pytest.raises(InputError, match="No speech was found"):
        diarise(silence)
    assert "from 1 to 12" in run(INTERVIEW, "--speakers", 0, "--out", tmp_path / "t.rttm").stderr
    assert "Cannot tell the format" in run(INTERVIEW, "--out", silence).stderr
    misnamed = silence.rename(tmp_path / "sound.txt")
    assert "never overwritten" in run(misnamed, "--out", misnamed).stderr
