"""The demo through the real engine, as the command line runs it."""

import json
import shutil
import tempfile

import pytest
from click.testing import CliRunner

from forensicspk.cli import forensicspk
from forensicspk.engine import demo_request
from tests.report.reading import pages_of


def run(*arguments):
    result = CliRunner().invoke(forensicspk, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_moved_case_replays_with_an_empty_cache_and_leaves_nothing_outside_itself(tmp_path, monkeypatch):
    outside = tmp_path / "outside"
    outside.mkdir()
    monkeypatch.chdir(outside)
    monkeypatch.setattr(tempfile, "tempdir", str(outside))
    monkeypatch.setenv("TMPDIR", str(outside))
    monkeypatch.setenv("FORENSICSPK_HOME", str(outside))
    demo = demo_request()
    known, questioned = (shutil.copy(each.path, tmp_path) for each in (demo.known[0], demo.questioned))

    report = tmp_path / "report.pdf"
    result = run(
        "compare", known, "--questioned", questioned, "--case", tmp_path / "case", "--report", report
    )
    moved = (tmp_path / "case").rename(tmp_path / "moved")
    (replayed,) = run("case", "replay", moved)["runs"]

    assert result["grade"] == "indicative"
    assert replayed["outcome"] == "reproduced"
    assert replayed["replayed_log10_lr"] == pytest.approx(result["log10_lr"], abs=1e-6)
    text = " ".join(pages_of(report))
    assert "Synthetic demonstration" in text
    assert run("case", "verify", moved, "--head", text.split("Log head ")[1][:64])["ok"]
    assert list(outside.rglob("*")) == []
