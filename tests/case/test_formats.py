import shutil
from pathlib import Path

from forensicspk.audio.speech import Segment
from forensicspk.case import Case, verify
from forensicspk.case.records import FORMAT
from forensicspk.conditions.condition import Codec

HERE = Path(__file__).parent


def test_the_current_format_has_a_stored_case():
    assert verify(HERE / f"format-{FORMAT}").ok


def test_a_case_of_format_1_opens_as_it_was_saved_and_can_be_carried_on(tmp_path, stand_in):
    with Case.open(shutil.copytree(HERE / "format-1", tmp_path / "case")) as case:
        assert case.read_only is None
        assert case.details.notes.endswith("ملاحظة 王")
        assert [(run.status, run.grade) for run in case.runs] == [
            ("finished", "declined"),
            ("cancelled", None),
            ("finished", "validated"),
        ]
        assert [case.staleness(run) is None for run in case.runs] == [False, False, True]
        assert (case.review.reviewer, case.review.stage) == ("Second Analyst", "signed")
        result = case.result(case.runs[2])
        assert (result.log10_lr, len(result.validation.different)) == (2.0, 400)
        assert result.request.questioned.segments == (Segment(0.02, 0.08),)
        assert result.request.questioned.corrections.codec == Codec("gsm", 13000)
        head = case.head
        case.run()
    assert verify(tmp_path / "case", head).ok
