import hashlib
import json
import shutil
import stat
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from forensicspk.audio.speech import Segment
from forensicspk.case import Case, Choices, Details, record_comparison, verify
from forensicspk.case.folder import stored_name
from forensicspk.engine.requests import Exhibit, System
from forensicspk.errors import Cancelled, InputError
from forensicspk.paths import home
from tests.case import samples


def select(case, number, *segments):
    case.update_exhibit(number, replace(case.exhibit(number).exhibit, segments=segments))


def test_exhibits_are_read_only_copies_and_the_originals_are_untouched(case, tmp_path):
    original = samples.write_recording(tmp_path / "second.wav", 99)
    before = original.read_bytes(), original.stat().st_mode, original.stat().st_mtime_ns
    item = case.add_exhibit(original, "known")
    copy = item.exhibit.path
    assert copy.is_relative_to(case.folder) and copy.read_bytes() == before[0]
    assert item.sha256 == hashlib.sha256(before[0]).hexdigest()
    assert not copy.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    assert (original.read_bytes(), original.stat().st_mode, original.stat().st_mtime_ns) == before


def test_a_zipped_case_opens_elsewhere_with_everything_in_it(case, asked, tmp_path):
    alignment = tmp_path / "phones.TextGrid"
    alignment.write_text("intervals")
    segments = (Segment(0.5, 2.0, "A"),)
    case.update_exhibit(2, Exhibit(Path(), 2, segments, phones=alignment), notes="Hum.", marks=segments)
    stored = case.result(case.run())
    archive = shutil.make_archive(tmp_path / "sent", "zip", case.folder)
    case.close()
    case.folder.rename(tmp_path / "gone")
    alignment.unlink()
    shutil.unpack_archive(archive, tmp_path / "received")

    with Case.open(tmp_path / "received") as moved:
        item, result = moved.exhibit(2), moved.result(moved.runs[1])
        assert (moved.details, moved.head) == (case.details, case.head)
        assert moved.choices == Choices(System(), "m", asked.relevance)
        assert (item.name, item.notes, item.marks, item.exhibit.channel) == ("call.wav", "Hum.", segments, 2)
        assert result.request.questioned == item.exhibit
        assert item.exhibit.phones.read_text() == "intervals"
        assert result.questioned.path.read_bytes() == asked.questioned.path.read_bytes()
        assert (result.lr, result.provenance, result.reference) == (
            stored.lr,
            stored.provenance,
            stored.reference,
        )
        np.testing.assert_array_equal(result.validation.different, samples.validation().different)
        assert moved.staleness(moved.runs[1]) is None
    assert verify(tmp_path / "received").ok


def test_nothing_in_the_case_names_the_place_where_it_was_made(case, tmp_path):
    texts = [path.read_text("utf-8") for path in case.folder.rglob("*.json*")]
    assert len(texts) == 3 and not any(tmp_path.name in text for text in texts)


def test_the_log_can_be_checked_with_nothing_but_sha256(case):
    previous = ""
    for number, line in enumerate((case.folder / "log.jsonl").read_bytes().splitlines(), 1):
        record, body = json.loads(line), line[line.index(b'"entry":') + 8 : -1]
        assert record["sha256"] == hashlib.sha256(body).hexdigest()
        assert (record["entry"]["number"], record["entry"]["previous"]) == (number, previous)
        previous = record["sha256"]
    assert previous == case.head
    assert record["entry"]["state"] == samples.sha256(case.folder / "case.json")


def test_the_log_only_grows_and_only_for_a_real_change(case):
    before = (case.folder / "log.jsonl").read_bytes()
    case.set_details(case.details)
    case.set_choices(case.choices)
    case.update_exhibit(1, case.exhibit(1).exhibit)
    assert (case.folder / "log.jsonl").read_bytes() == before
    case.set_details(replace(case.details, notes="ملاحظة\n\u2028王"))
    assert (case.folder / "log.jsonl").read_bytes().startswith(before)
    assert (case.log[-1].by, case.log[-1].text) == ("First Analyst", "Notes: “ملاحظة\n\u2028王”.")
    assert verify(case.folder).ok


@pytest.mark.parametrize(
    ("error", "status"),
    [(Cancelled(), "cancelled"), (KeyboardInterrupt(), "cancelled"), (InputError("No channel."), "failed")],
)
def test_a_run_that_does_not_finish_is_logged(case, stand_in, error, status):
    stand_in.error = error
    with pytest.raises(type(error)):
        case.run()
    assert case.runs[-1].status == status
    assert status in case.log[-1].text


def test_the_log_keeps_every_segment_that_was_ever_selected(case):
    select(case, 2, Segment(0, 1), Segment(2, 3.5))
    select(case, 2, Segment(0, 1), Segment(4, 5))
    assert case.log[-1].text.endswith("2 segments, 2.00 s in all. Removed 2.00–3.50 s. Added 4.00–5.00 s.")


def test_a_declined_run_is_logged_with_its_reasons(case, stand_in):
    stand_in.grade = "declined"
    assert case.run().log10_lr is None
    assert "Run 2 was declined. The questioned recording has too little speech." in case.log[-1].text


def test_a_run_that_was_under_way_when_the_program_died_is_marked(case, tmp_path, monkeypatch, stand_in):
    def die(request, progress):
        shutil.copytree(case.folder, tmp_path / "as-left")
        return stand_in(request)

    monkeypatch.setattr("forensicspk.engine.compare", die)
    case.run()
    with Case.open(tmp_path / "as-left") as found:
        assert [run.status for run in found.runs] == ["finished", "interrupted"]


def test_a_changed_exhibit_is_never_compared(case, stand_in):
    copy = case.exhibit(2).exhibit.path
    copy.chmod(0o600)
    samples.write_recording(copy, 300)
    with pytest.raises(InputError, match="has changed"):
        case.run()
    assert len(stand_in.calls) == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda case: select(case, 2, Segment(0, 1)), "questioned recording"),
        (lambda case: select(case, 1, Segment(0, 1)), "known recordings"),
        (lambda case: case.remove_exhibit(2), "questioned recording"),
        (lambda case: case.add_exhibit(case.exhibit(2).exhibit.path, "known"), "known recordings"),
        (lambda case: case.set_choices(replace(case.choices, sex="f")), "sex"),
        (lambda case: case.set_choices(replace(case.choices, relevance="")), "reason"),
    ],
)
def test_changed_inputs_make_a_run_stale(case, change, cause):
    change(case)
    assert cause in case.staleness(case.runs[0])


def test_notes_another_method_and_an_undone_removal_leave_a_run_current(case):
    case.update_exhibit(2, notes="Hum.", marks=[Segment(0, 1, "B")])
    case.set_choices(replace(case.choices, system=System("mfr")))
    case.remove_exhibit(1)
    case.restore_exhibit(1)
    assert case.staleness(case.runs[0]) is None


def test_an_edit_during_a_run_is_kept_and_makes_that_run_stale(case, stand_in, monkeypatch):
    def edit_meanwhile(request, progress):
        select(case, 2, Segment(1, 2))
        return stand_in(request)

    monkeypatch.setattr("forensicspk.engine.compare", edit_meanwhile)
    run = case.run()
    assert case.exhibit(2).exhibit.segments == (Segment(1, 2),)
    assert case.result(run).request.questioned.segments == ()
    assert case.staleness(run)


def test_comparing_again_adds_only_what_is_new(case, asked, tmp_path):
    record_comparison(case, asked)
    assert [item.number for item in case.exhibits] == [1, 2]
    other = Exhibit(samples.write_recording(tmp_path / "other.wav", 180))
    result = record_comparison(case, replace(asked, known=(other,)))
    assert [item.name for item in case.exhibits] == ["call.wav", "other.wav"]
    assert [item.sha256 for item in result.known] == [samples.sha256(other.path)]
    assert case.result(case.runs[0]).known[0].path.is_file()


def test_an_untitled_case_writes_nothing_until_it_is_saved_with_its_history(stand_in, asked, tmp_path):
    before = set(tmp_path.rglob("*")), set(home().rglob("*"))
    with Case.untitled() as case:
        record_comparison(case, asked)
        assert (set(tmp_path.rglob("*")), set(home().rglob("*"))) == before
        head = case.head
        case.save_as(tmp_path / "case")
        asked.questioned.path.unlink()
        assert case.result(case.runs[0]).questioned.path.is_file()
        assert case.staleness(case.runs[0]) is None
    assert verify(tmp_path / "case", head).ok


def test_an_original_that_changed_before_the_first_save_is_refused(asked, tmp_path):
    case = Case.untitled()
    case.add_exhibit(asked.questioned.path, "questioned")
    samples.write_recording(asked.questioned.path, 300)
    with pytest.raises(InputError, match="has changed"):
        case.save_as(tmp_path / "case")


def test_a_cancelled_first_save_can_be_tried_again(asked, tmp_path):
    def cancel_second_copy(stage, done, total):
        if list((tmp_path / "case").rglob("*.wav")):
            raise Cancelled

    with Case.untitled() as case:
        case.add_exhibit(asked.known[0].path, "known")
        case.add_exhibit(asked.questioned.path, "questioned")
        with pytest.raises(Cancelled):
            case.save_as(tmp_path / "case", cancel_second_copy)
        case.save_as(tmp_path / "case")
    assert verify(tmp_path / "case").files == 2


def test_a_saved_population_is_found_by_its_name(case, monkeypatch, tmp_path):
    monkeypatch.setenv("FORENSICSPK_HOME", str(tmp_path / "home"))
    (saved := home() / "populations" / "north").mkdir(parents=True)
    case.set_choices(Choices(System(population=Path("north"))))
    assert case.request().system.population == saved


@pytest.mark.parametrize(
    ("original", "stored"),
    [("call 1:2?.amr", "call_1_2_.amr"), ("مكالمة.gsm", "_.gsm"), ("AUX.wav", "_AUX.wav"), ("..", "_")],
)
def test_stored_names_suit_every_file_system(original, stored):
    assert stored_name(original, "f" * 64) == f"exhibits/{'f' * 12}/{stored}"


def test_bad_input_is_refused_and_changes_nothing(case, tmp_path):
    head = case.head
    for attempt, message in [
        (lambda: case.add_exhibit(tmp_path / "absent.wav", "known"), "Cannot read"),
        (lambda: case.add_exhibit(tmp_path, "known"), "not a file"),
        (lambda: case.remove_exhibit(9), "no exhibit 9"),
        (lambda: case.run(questioned=1), "no such questioned"),
        (lambda: case.set_details(Details(notes="x" * 50_001)), "50,000 characters"),
        (lambda: case.set_details(Details(notes="\udcff")), "not characters"),
        (lambda: Case.create(tmp_path), "not empty"),
        (lambda: Case.create(tmp_path / "call.wav"), "Cannot write"),
        (lambda: Case.open(tmp_path), "not a case"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert case.head == head
