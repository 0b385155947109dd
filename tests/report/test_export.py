import csv
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from forensicspk.engine.requests import System
from forensicspk.engine.results import Evaluation, Provenance
from forensicspk.errors import InputError
from forensicspk.report.evaluation import write_evaluation_report
from forensicspk.report.export import evaluation_summary, summary, write_csv, write_json
from tests.case import samples
from tests.report.reading import pages_of


def evaluation(method, separation):
    validation = samples.validation(separation)
    return Evaluation(
        manifest=Path("corpus/manifest.csv"),
        system=System(method),
        recordings=44,
        validation=validation,
        ranked=(validation.same, validation.different),
        declined_share=0.025,
        calibration="The built-in calibration.",
        component_eers={"gmm-ubm": 6.25, "mfr": math.nan},
        component_shares={"gmm-ubm": 1.0, "mfr": 0.5},
        failures={"#broken.wav": "It is not audio."},
        provenance=Provenance({"forensicspk": "0.1.0"}, {}, 7),
    )


def strict(value):
    return json.loads(json.dumps(value, allow_nan=False))


def test_the_summary_has_the_bounded_ratio_and_the_validation(asked):
    result = samples.comparison(asked, log10_lr=4.0)
    found = strict(summary(result))
    assert [found[key] for key in ("grade", "method", "score", "log10_lr", "reasons")] == [
        "validated",
        "auto",
        4.0,
        2.5,
        [],
    ]
    assert (found["validation"]["eer"], found["validation"]["cllr"]) == (
        result.validation.eer,
        result.validation.cllr,
    )
    assert found["questioned"]["band_hz"] == [300, 3400]
    assert "moderately strong" in found["verbal_conclusion"]


def test_only_a_validated_summary_has_a_verbal_conclusion_and_a_declined_one_no_ratio(asked):
    assert summary(samples.comparison(asked, "indicative"))["verbal_conclusion"] is None
    found = strict(summary(replace(samples.comparison(asked, "declined"), score=math.nan)))
    assert found["reasons"] and {found[key] for key in ("score", "log10_lr", "statement", "validation")} == {
        None
    }


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers(case, stand_in, tmp_path):
    case.set_details(replace(case.details, reference="=1+1"))
    case.set_choices(replace(case.choices, relevance="@SUM(A1)\n王"))
    case.add_exhibit(samples.write_recording(tmp_path / "+44 call.wav", 140), "questioned")
    stand_in.log10_lr = -1.25
    write_csv(tmp_path / "out.csv", case.result(case.run()), case)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["reference"], row["relevance"], row["questioned"]) == (
        "'=1+1",
        "'@SUM(A1)\n王",
        "'+44 call.wav",
    )
    assert row["log10_lr"] == "-1.25"


def test_json_carries_the_head_that_it_can_be_checked_against(case, tmp_path):
    head = case.head
    write_json(tmp_path / "out.json", case.result(case.runs[0]), case)
    assert json.loads((tmp_path / "out.json").read_bytes())["case"]["log_head"] == head
    with pytest.raises(InputError, match="own files"):
        write_json(case.folder / "case.json", case.result(case.runs[0]), case)


def test_an_export_never_replaces_the_populations_manifest(asked, tmp_path):
    (manifest := tmp_path / "manifest.csv").write_text("path,speaker,session\n")
    with pytest.raises(InputError, match="manifest"):
        write_csv(manifest, samples.comparison(replace(asked, system=System(population=tmp_path))))


def test_the_evaluation_summarys_det_curve_passes_through_its_eer():
    found = strict(evaluation_summary(evaluation("auto", 1.5)))
    false_alarms, misses = map(np.array, found["det"].values())
    assert 100 * np.interp(0, misses - false_alarms, misses) == pytest.approx(found["eer"])
    assert (found["same_speaker_trials"], found["different_speaker_trials"]) == (40, 400)
    assert {"min_dcf", "cllr", "cllr_min"} < set(found)


def test_the_validation_report_sets_systems_side_by_side(tmp_path):
    good, poor = evaluation("gmm-ubm", 1.5), evaluation("embedding", 0.01)
    write_evaluation_report(tmp_path / "validation.pdf", [good, poor])
    first, *rest = pages_of(tmp_path / "validation.pdf")
    assert "1 of the 2 systems were shown to be informative" in first
    assert (
        f"gmm-ubm {good.validation.eer:.1f}% {good.validation.min_dcf:.3f} {good.validation.cllr:.3f}"
        in first
    )
    assert all("corpus/manifest.csv" in page for page in rest)
    assert " ".join(rest).count(
        "Empirical cross-entropy"
    ) == 2 and "#broken.wav: It is not audio." in " ".join(rest)
