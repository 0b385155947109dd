import csv

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from forensicspk.corpus import tables
from forensicspk.corpus.tables import read_csv, write_csv
from forensicspk.errors import InputError


def cells_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-call.wav"])
def test_text_never_becomes_a_formula_and_reads_back(tmp_path, text):
    write_csv(tmp_path / "t.csv", ["path"], [[text]])
    assert cells_of(tmp_path / "t.csv")[1] == [f"'{text}"]
    assert read_csv(tmp_path / "t.csv", ["path"])[2]["path"] == text


def test_numbers_stay_numbers_and_missing_ones_are_empty(tmp_path):
    write_csv(tmp_path / "t.csv", list("abcdef"), [[-1.5, np.float32(-0.25), -3, "-2e-05", None, np.nan]])
    assert cells_of(tmp_path / "t.csv")[1] == ["-1.5", "-0.25", "-3", "-2e-05", "", ""]


def test_a_failure_while_writing_keeps_the_old_file(tmp_path):
    write_csv(tmp_path / "t.csv", ["a"], [[1]])
    with pytest.raises(ZeroDivisionError):
        write_csv(tmp_path / "t.csv", ["a"], ([1 / n] for n in (2, 0)))
    assert cells_of(tmp_path / "t.csv") == [["a"], ["1"]]


@settings(max_examples=60, derandomize=True, deadline=None)
@example("Â")
@given(st.text(st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(' ,;"\n'), min_size=1))
def test_any_text_survives_writing_and_reading(tmp_path_factory, text):
    path, cell = tmp_path_factory.getbasetemp() / "any.csv", f"a{text}z"
    write_csv(path, ["path", "note"], [["x", cell]])
    assert list(read_csv(path, ["path"]).values()) == [{"path": "x", "note": cell}]


def test_an_oversized_table_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_TABLE_BYTES", 10)
    (tmp_path / "t.csv").write_text("path\n" + "a\n" * 10)
    with pytest.raises(InputError, match="larger than"):
        read_csv(tmp_path / "t.csv", ["path"])
