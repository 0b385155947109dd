from collections import Counter

import pytest

from forensicspk.errors import InputError
from forensicspk.experiments.running import run_experiment
from tests.recordings import cut_rows, shared_rows, write_rows


def corpus(shared, folder, speakers, sessions, seconds):
    rows = shared_rows(shared, "population", "f")
    repeated = [name for name, count in Counter(row["speaker"] for row in rows).items() if count > 1]
    chosen = [[row for row in rows if row["speaker"] == name][:sessions] for name in repeated[:speakers]]
    return write_rows(folder / "manifest.csv", cut_rows([r for own in chosen for r in own], folder, seconds))


def tables(name, manifest):
    result = run_experiment(name, manifest, size="quick")
    return {table.name: table.rows for table in result.tables}, " ".join(result.notes)


def test_the_banks_are_compared_across_sessions(shared, tmp_path):
    found, notes = tables("fm-banks", corpus(shared, tmp_path, 6, 2, 15))
    assert "12 same-speaker and 120 different-speaker trials" in notes
    assert len(found["banks"]) == 5
    assert all(row[2] < 40 and row[4] < 25 for row in found["banks"])


def test_banks_are_learned_for_the_band_that_the_corpus_holds(shared, tmp_path):
    found, _ = tables("fm-bands", corpus(shared, tmp_path, 6, 1, 8))
    assert sum(row[1] for row in found["telephone-bank"]) == pytest.approx(3400, abs=7)
    assert found["wide-measures"][-1][1] > 7000


def test_the_nerf_table_uses_halves_where_there_is_one_session(shared, tmp_path):
    found, notes = tables("nerf", corpus(shared, tmp_path, 10, 1, 90))
    systems = {row[0]: row[1:] for row in found["systems"]}
    assert "halves" in notes
    assert systems["Complete vectors only"][0] < systems["Method 1, three patterns"][0] < 100
    assert systems["Method 3"][0] == 100 and systems["Method 3"][2] < 35
    assert systems["Method 3, 1 s pauses"][2:] == [None] * 3


def test_too_few_speakers_are_refused(shared, tmp_path):
    with pytest.raises(InputError, match="needs 6 speakers"):
        run_experiment("nerf", corpus(shared, tmp_path, 2, 1, 8))
