from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from forensicspk.audio.selection import speech_from_samples
from forensicspk.audio.speech import HOP, Speech, join
from forensicspk.conditions.condition import Channel, Codec
from forensicspk.conditions.reproduce import reproduce
from forensicspk.conditions.variety import random_equipment
from forensicspk.engine.scorers import built_in_method
from forensicspk.evidence.metrics import eer
from forensicspk.features.spectrum import BIN_HZ
from forensicspk.methods.base import Background
from forensicspk.methods.network import Network
from forensicspk.methods.network_back_end import discriminants, pitch_shifted
from forensicspk.models.network import spectra
from forensicspk.progress import silent
from tests.recordings import INTERVIEW, OTHER_SPEAKER, shared_rows, sound


@pytest.fixture(scope="module")
def network():
    return built_in_method("network")


@pytest.fixture(scope="module")
def voices():
    return [speech_from_samples(sound(path, 0, 12)) for path in (INTERVIEW, OTHER_SPEAKER)]


def test_fit_on_a_small_corpus_is_the_same_for_any_number_of_workers(voices, monkeypatch):
    parts = [voice.excerpt(2, position) for voice in voices for position in (0, 1)]
    background = Background(parts, ["a", "a", "b", "b"], ["f", "f", "m", "m"], [])
    fits = []
    for workers in "12":
        monkeypatch.setenv("FORENSICSPK_WORKERS", workers)
        fits.append(Network.fit(background, np.random.default_rng(0), silent))

    for name, array in fits[0].items():
        np.testing.assert_array_equal(array, fits[1][name], err_msg=name)
    fitted = Network(fits[0], Network.Options())
    embeddings = [fitted.embed(part) for part in parts]
    # Eight seconds of speech teach a network nothing, but what it gives must still be usable.
    assert np.linalg.norm(embeddings, axis=1) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(fitted.score(embeddings[::2], embeddings[1::2])).all()
    assert 0 <= fitted.female_probability(parts[0]) <= 1


def test_a_score_does_not_depend_on_the_other_pairs(network, voices):
    embeddings = [network.embed(voice.excerpt(3, position)) for voice in voices for position in (0, 1)]
    learnt = network.learn(embeddings, embeddings[::-1], np.array(list("aabb")))
    for method in (network, learnt):
        alone = [[method.score([k], [q])[0, 0] for q in embeddings[1:]] for k in embeddings[:2]]
        assert method.score(embeddings[:2], embeddings[1:]) == pytest.approx(np.array(alone), rel=1e-5)
    assert not np.allclose(learnt.score(embeddings, embeddings), network.score(embeddings, embeddings))


def test_neither_level_nor_pauses_change_an_embedding(network, voices):
    pause = Speech(np.zeros(100 * HOP, np.float32), np.zeros(100, bool))
    speech = join([voices[0], pause])
    changed = join([pause, replace(speech, samples=speech.samples / 10), pause])
    assert network.embed(changed) == pytest.approx(network.embed(speech), abs=1e-4)


def test_windows_follow_the_speaker(network, voices):
    both, turn = join(voices), len(voices[0].active)
    windows = np.array([[200, 600], [turn + 200, turn + 600], [2 * turn, 2 * turn]])
    similarities = network.embed_windows(both, windows) @ np.array([network.embed(v) for v in voices]).T
    assert similarities[:2].argmax(1).tolist() == [0, 1]
    assert np.isfinite(similarities).all()


def test_pitch_shifting_moves_harmonics_and_keeps_the_formant():
    pulses = (np.arange(16_000) % 80 == 0) + np.random.default_rng(0).normal(0, 0.01, 16_000)
    vowel = lfilter([1], [1, -1.8 * np.cos(2 * np.pi * 2000 / 16_000), 0.81], pulses)

    shifted = pitch_shifted(spectra(vowel.astype(np.float32)), 1.25).mean(0)

    low = (BIN_HZ > 350) & (BIN_HZ < 650)
    assert BIN_HZ[low][shifted[low].argmax()] == pytest.approx(2 * 200 * 1.25, abs=16)
    assert BIN_HZ[shifted.argmax()] == pytest.approx(2000, abs=130)


def test_the_first_discriminant_ignores_what_varies_within_speakers():
    rng = np.random.default_rng(0)
    speakers = np.repeat(np.arange(50), 8)
    vectors = rng.normal(0, (0.1, 5, 1), (400, 3)) + np.outer(rng.normal(size=50)[speakers], (1, 0, 0))
    projected = vectors @ discriminants(vectors - vectors.mean(0), speakers)
    assert abs(np.corrcoef(projected[:, 0], vectors[:, 0])[0, 1]) > 0.99


@pytest.mark.parametrize("sex", ["f", "m"])
def test_new_speakers_and_their_sex_are_recognised_over_a_noisy_telephone(network, shared, sex):
    rng = np.random.default_rng(0)
    rows = {row["speaker"]: row for row in shared_rows(shared, "population", sex)}
    speech = [speech_from_samples(sound(row["path"], 0, 30)) for row in list(rows.values())[:12]]
    call = Channel((300, 3400), snr_db=10, codec=Codec("amr-nb", 7400))
    calls = [reproduce(random_equipment(one.frames(2000, 3000), rng), call, rng) for one in speech]

    scores = network.score(
        [network.embed(one.frames(0, 2000)) for one in speech], [network.embed(one) for one in calls]
    )

    same = np.eye(len(scores), dtype=bool)
    assert eer(scores[same], scores[~same]) < 12
    assert sum((network.female_probability(one) > 0.5) == (sex == "f") for one in calls) >= 11
