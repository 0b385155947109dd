import re
import shutil
from dataclasses import replace

import pytest
from pypdf import PdfReader

from forensicspk.audio.recording import Finding
from forensicspk.audio.speech import Segment, Speech
from forensicspk.case import Case, begin_review, confirm_checks, replay, sign_review, verify
from forensicspk.conditions.condition import Corrections
from forensicspk.engine import demo_request
from forensicspk.engine.requests import Exhibit, System
from forensicspk.errors import Cancelled, InputError
from forensicspk.masks.mask import Mask
from forensicspk.report.comparison import preview_pages, write_report
from tests.case import samples
from tests.report.reading import pages_of, printed

SECTIONS = [
    "Exhibits",
    "Segments used",
    "Spectrograms and masks",
    "Measured conditions",
    "Method",
    "Population",
    "Validation",
    "Result",
    "Other runs",
    "Limitations",
    "Record",
    "References",
    "Signatures",
]
TRANSPOSED = re.compile(r"\bmatch|identified|(probab\w+|likely) that|likely to be the", re.IGNORECASE)
VERBAL = re.compile(r"\b(uninformative|weak|moderate|strong)\b")


@pytest.fixture
def pdf(tmp_path):
    return tmp_path / "report.pdf"


def test_a_report_is_an_archival_pdf_with_every_section_and_the_reference_on_each_page(case, pdf, asked):
    head = case.head
    pages = printed(pdf, case.result(case.runs[0]), case)
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page and "Case 2027/014" in page
    reader, text = PdfReader(pdf), " ".join(pages)
    assert [entry.title for entry in reader.outline[3:] if not isinstance(entry, list)] == [
        f"{number} {title}" for number, title in enumerate(SECTIONS, 1)
    ]
    metadata = reader.root_object["/Metadata"].get_data().decode()
    assert "<pdfaid:part>2<" in metadata and "<pdfaid:conformance>B<" in metadata
    assert {image.image.size for page in reader.pages for image in page.images} == {(1200, 257)}
    assert "Tippett plot" in text and "False alarms (%)" in text and "3400 Hz" in text
    assert all(samples.sha256(each.path) in text for each in (*asked.known, asked.questioned))
    assert head in text and verify(case.folder, head).ok
    assert samples.sha256(pdf) in case.log[-1].text
    assert "about 100 times more probable if the known speaker spoke than if another" in pages[0]
    assert "moderately strong support" in pages[0] and "Validated for this case" in pages[0]
    assert not TRANSPOSED.search(text)
    assert "read English" not in text and "ynthetic demonstration" not in text


def test_a_ratio_below_one_favours_another_speaker_and_its_bound_is_stated(asked, pdf):
    first, *rest = printed(pdf, samples.comparison(asked, log10_lr=-4))
    assert re.search("about 31 times more probable if another speaker .* than if the known speaker", first)
    assert "proposition that another speaker spoke" in first and "limited to this bound" in first
    assert "10,000" not in first.replace("–10,000", "").replace("10,000–", "")
    assert "Raw, as calibrated 1/10,000 −4.00" in " ".join(rest)
    assert "Bounded, as reported 1/31 −1.50" in " ".join(rest)


def test_an_indicative_result_has_no_verbal_conclusion_and_says_what_it_rests_on(pdf):
    pages = printed(pdf, samples.comparison(demo_request(), "indicative"))
    text = " ".join(pages)
    assert all("not validated for this case" in page and "Synthetic demonstration" in page for page in pages)
    assert "rests on read English speech" in text and "sex of the questioned voice was estimated" in text
    assert not VERBAL.search(text) and not TRANSPOSED.search(text)


def test_a_declined_result_gives_reasons_and_no_number_even_without_any_speech(asked, pdf):
    result = samples.comparison(asked, "declined")
    known, questioned = samples.pictures(result)
    nothing = Speech(questioned.speech.samples[:0], questioned.speech.active[:0])
    mask = Mask(questioned.mask.reliability[:0], questioned.mask.edges_hz)
    write_report(pdf, result, (known, replace(questioned, speech=nothing, mask=mask)))
    pages = pages_of(pdf)
    text = " ".join(pages)
    assert "too little speech" in pages[0] and "favours neither proposition" in pages[0]
    assert "times more probable" not in text and not VERBAL.search(text)
    assert samples.sha256(asked.questioned.path) in text and "Signatures" in pages[-1]


def test_segments_findings_corrections_and_several_known_recordings_are_printed(asked, pdf, tmp_path):
    segments = (Segment(1.5, 4), Segment(59.999, 61.25))
    questioned = replace(asked.questioned, segments=segments, corrections=Corrections(snr_db=9.0))
    second = Exhibit(samples.write_recording(tmp_path / "second.wav", 90))
    result = samples.comparison(replace(asked, known=(*asked.known, second), questioned=questioned))
    findings = (Finding("gap", "Sound is missing.", 2.0, 2.5),)
    text = " ".join(printed(pdf, replace(result, questioned=replace(result.questioned, findings=findings))))
    for expected in (
        "0:01.50–0:04.00 1:00.00–1:01.25",
        "At 0:02.00–0:02.50: Sound is missing.",
        "Set by the analyst The signal-to-noise ratio",
        "Known recording K2 File second.wav",
        "only 11.4 s of net speech, little or no sound above 3400 Hz and much noise",
    ):
        assert expected in text


def test_other_runs_changes_and_the_review_are_disclosed(case, stand_in, pdf):
    stand_in.error = Cancelled()
    with pytest.raises(Cancelled):
        case.run()
    stand_in.error = None
    case.record_exploration("Tried every method.")
    case.set_choices(replace(case.choices, system=System("gmm-ubm")))
    result = case.result(case.run())
    begin_review(case, "Second Analyst")
    with pytest.raises(InputError, match="results hidden"):
        printed(pdf, result, case)
    confirm_checks(case)
    replay(case)
    sign_review(case)
    first, *rest = printed(pdf, result, case)
    assert "changed after a likelihood ratio had been seen, from auto to gmm-ubm" in first
    assert "Second Analyst" in first and "with the result hidden" in rest[-1]
    assert all(
        text in " ".join(rest) for text in ("Ratio 100, validated", "Cancelled", "Tried every method.")
    )

    case.update_exhibit(1, notes="Added later.")
    first, *rest = printed(pdf, result, case)
    assert "Second Analyst" not in first and "review by Second Analyst is void" in rest[-1]


def test_a_changed_exhibit_is_refused(asked, pdf):
    result = samples.comparison(asked)
    samples.write_recording(asked.known[0].path, 300)
    with pytest.raises(InputError, match=r"interview\.wav has changed"):
        printed(pdf, result)
    assert not pdf.exists()


def test_a_stale_run_and_a_damaged_case_are_refused(case, pdf, tmp_path):
    with Case.open(shutil.copytree(case.folder, tmp_path / "copy")) as copy:
        (copy.folder / "log.jsonl").write_bytes(b"")
        with pytest.raises(InputError, match="fails verification"):
            printed(pdf, copy.result(copy.runs[0]), copy)
    case.set_choices(replace(case.choices, sex="f"))
    with pytest.raises(InputError, match="Run 1 is out of date"):
        printed(pdf, case.result(case.runs[0]), case)


def test_a_report_never_replaces_an_exhibit_or_a_file_of_the_case(case, asked, tmp_path):
    disguised = shutil.copy(asked.questioned.path, tmp_path / "call.pdf")
    result = case.result(case.runs[0])
    for path in (asked.questioned.path, disguised, result.known[0].path, case.folder / "case.json"):
        before = path.read_bytes()
        with pytest.raises(InputError):
            printed(path, result, case)
        assert path.read_bytes() == before
    for path in (tmp_path, case.folder / "runs" / "0002.json"):
        with pytest.raises(InputError):
            printed(path, result, case)


def test_the_preview_has_the_reports_pages_and_logs_nothing(case, pdf):
    result, head = case.result(case.runs[0]), case.head
    previews = preview_pages(result, samples.pictures(result), case, ppi=10)
    assert case.head == head and all(page.startswith(b"\x89PNG") for page in previews)
    assert len(previews) == len(printed(pdf, result, case))
