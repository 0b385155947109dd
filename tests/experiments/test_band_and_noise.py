import csv
import itertools
import json

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner
from scipy import signal

from forensicspk.audio.speech import HOP, RATE, Speech
from forensicspk.cli import forensicspk
from forensicspk.corpus.manifest import read_manifest
from forensicspk.errors import InputError
from forensicspk.experiments.identification import chances_of_winning
from forensicspk.experiments.in_set import in_set_eer, random_splits
from forensicspk.experiments.mixing import a_weighting, mix
from forensicspk.experiments.noise_sweep import ideal, ideal_with_errors
from forensicspk.experiments.running import run_experiment
from forensicspk.experiments.setup import by_speaker


@pytest.fixture(scope="module")
def manifest(shared, tmp_path_factory):
    """Six speakers, with a longer and a shorter session each."""
    folder, rows = tmp_path_factory.mktemp("corpus"), []
    speakers = by_speaker(read_manifest(shared / "speech/population/manifest.csv")).values()
    for entries in [entries for entries in speakers if len(entries) > 1][:6]:
        for entry, seconds in zip(entries, (20, 8), strict=False):
            rows.append([f"{entry.path.stem}.wav", entry.speaker, entry.session, entry.sex])
            soundfile.write(folder / rows[-1][0], *soundfile.read(entry.path, seconds * RATE))
    with (folder / "manifest.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["path", "speaker", "session", "sex"], *rows])
    return folder / "manifest.csv"


def column(table, name, keys=1):
    index = list(table.header).index(name)
    return {row[0] if keys == 1 else tuple(row[:keys]): row[index] for row in table.rows}


def steady(samples):
    return Speech(samples.astype(np.float32), np.ones(len(samples) // HOP, bool))


def test_a_weighting_has_its_published_values():
    assert 10 * np.log10(a_weighting(np.array([100, 1000, 4000]))) == pytest.approx([-19.1, 0, 1], abs=0.06)


@pytest.mark.parametrize("snr_dba", [-5, 15])
def test_a_mixture_measures_the_snr_asked_for_over_the_speech_alone(snr_dba):
    rng = np.random.default_rng(0)
    sound = signal.lfilter([1], [1, -0.9], rng.normal(size=4 * RATE))
    mixture = mix(steady(np.pad(sound, (0, 4 * RATE))), rng.normal(size=8 * RATE).astype(np.float32), snr_dba)

    def power(samples):
        hz, density = signal.welch(samples[: len(sound)], RATE, nperseg=2048)
        return density @ a_weighting(hz)

    assert 10 * np.log10(power(mixture.clean) / power(mixture.noise)) == pytest.approx(snr_dba, abs=0.15)
    np.testing.assert_array_equal(mixture.noisy.samples, mixture.clean + mixture.noise)


def test_mask_errors_add_a_fifth_to_the_reliable_cells():
    speech, noise = np.random.default_rng(0).normal(size=(2, RATE))
    mixture = mix(steady(speech), noise.astype(np.float32), -1)
    true, faulty = (source(mixture)[:, :27] > 0 for source in (ideal, ideal_with_errors))
    assert faulty[true].all() and faulty.sum() == pytest.approx(1.2 * true.sum(), abs=1)


def test_the_chance_of_winning_equals_trying_every_group():
    scores, speakers = np.random.default_rng(0).normal(size=(7, 14)), np.arange(14) // 2
    expected = [
        np.mean(
            [
                max(g, key=lambda row: scores[row, test]) == own
                for g in itertools.combinations(range(7), 3)
                if own in g
            ]
        )
        for test, own in enumerate(speakers)
    ]
    np.testing.assert_allclose(chances_of_winning(scores, speakers, 3), expected)


def test_the_in_set_eer_takes_each_tests_best_in_set_model():
    speakers = np.arange(4)
    scores = np.array([[5.0, 0, 3, 0], [0, 2, 0, 1], [9, 9, 9, 0], [0, 0, 0, 9]])
    # In the set {0, 1}, the members score 5 and 2, and the others 3 and 1.
    assert in_set_eer(scores, speakers, np.array([[0, 1]])) == 50
    splits = random_splits(speakers, 200, np.random.default_rng(0))
    assert {frozenset(split) for split in splits.tolist()} == set(
        map(frozenset, itertools.combinations(range(4), 2))
    )
    assert in_set_eer(np.eye(4), speakers, splits) == 0


def test_the_command_runs_in_set_and_writes_its_tables_and_plots(manifest, tmp_path):
    arguments = ["experiment", "in-set", "--data", str(manifest), "--quick", "--out", str(tmp_path), "--json"]
    outcome = CliRunner().invoke(forensicspk, arguments)
    assert outcome.exit_code == 0, outcome.output
    within, across = json.loads(outcome.stdout)["tables"]
    eers = {row[0]: row[-1] for row in within["rows"]}
    assert eers["Exact marginal, blind"] < eers["None"] and len(across["rows"]) == len(eers) == 15
    with (tmp_path / "in-set-within.csv").open(newline="") as file:
        assert {row["System"]: float(row["Mean"]) for row in csv.DictReader(file)} == eers
    assert (tmp_path / "in-set-across.png").read_bytes().startswith(b"\x89PNG")


def test_both_detectors_find_the_cut_offs(manifest):
    (table,) = run_experiment("cutoff-detection", manifest, size="quick").tables
    within = column(table, "Within 250 Hz (%)", keys=2)
    assert min(within[name, "Mean of filtered"] for name in ("Model-based", "Spectral")) >= 85


def test_false_cells_do_harm_and_a_seed_repeats_the_run(manifest, shared):
    first, second = (
        run_experiment("mask-errors", manifest, size="quick", noise=shared / "noise/train") for _ in range(2)
    )
    means = column(first.tables[0], "Mean", keys=2)
    assert means["noise clips", "GMM, ideal mask"] > means["noise clips", "GMM, 20% false cells"]
    assert first.tables == second.tables


@pytest.mark.parametrize(
    ("name", "better", "worse"),
    [
        ("noise-trackers", "Lin03Mod", "Lin03"),
        ("speech-estimators", "Log-STSA", "Power subtraction, 1×"),
        ("learned-mask", "Learned", "Lin03Mod"),
    ],
)
def test_the_better_mask_trusts_less_noise(manifest, name, better, worse):
    false_positives = column(
        run_experiment(name, manifest, size="quick").tables[-1], "False positives (%)", keys=2
    )
    assert false_positives[better, 0] < false_positives[worse, 0]


def test_training_data_tries_each_size_on_each_amount(manifest):
    (table,) = run_experiment("training-data", manifest, size="quick").tables
    assert [row[0] for row in table.rows] == ["GMM", "GMM", "GMM-UBM", "GMM-UBM"]
    assert np.mean([row[2:] for row in table.rows]) > 40  # chance is 25


def test_the_ideal_mask_beats_plain_cepstra(manifest):
    means = column(run_experiment("mfcc-baselines", manifest, size="quick").tables[0], "Mean", keys=2)
    assert means["babble", "GMM-UBM, ideal mask"] > means["babble", "GMM-UBM, MFCC"]


@pytest.mark.parametrize("name", ["in-set", "mask-errors"])
def test_too_few_speakers_are_refused(manifest, name):
    small = manifest.with_name("small.csv")
    small.write_text("".join(manifest.read_text().splitlines(keepends=True)[:5]))
    with pytest.raises(InputError, match="larger manifest"):
        run_experiment(name, small, size="quick")


def test_test_speakers_may_not_train_the_models(manifest):
    with pytest.raises(InputError, match="in both"):
        run_experiment("in-set", manifest, development=manifest)
