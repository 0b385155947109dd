from dataclasses import replace

from forensicspk.audio.speech import Segment
from forensicspk.case import Case, Choices, record_comparison
from forensicspk.engine.requests import System


def run_with(case, system):
    case.set_choices(replace(case.choices, system=system))
    return case.run()


def test_the_first_run_fixes_the_plan_before_it_starts(case):
    assert [entry.action for entry in case.log[-3:]] == ["fix plan", "start run", "end run"]
    assert case.plan.system == System()
    assert case.departures(case.runs[0]) == ()


def test_a_later_method_is_a_departure_and_the_primary_one_is_not(case):
    other, again = run_with(case, System("mfr", {"order": "2"})), run_with(case, System())
    assert case.departures(other) == (
        "The method was changed after a likelihood ratio had been seen, from auto to mfr (order = 2).",
    )
    assert case.departures(case.runs[0]) == case.departures(again) == ()


def test_fixing_the_plan_again_does_not_hide_a_change(case, tmp_path):
    case.set_choices(replace(case.choices, system=System(population=tmp_path)))
    case.fix_plan()
    assert "The population was changed after a likelihood ratio" in case.departures(case.run())[0]
    assert "primary method was changed" in case.departures(case.runs[0])[0]


def test_another_sex_selection_or_proposition_is_a_departure(case):
    case.set_choices(replace(case.choices, sex="f"))
    case.update_exhibit(2, replace(case.exhibit(2).exhibit, segments=(Segment(0, 1),)))
    case.set_details(replace(case.details, different_speaker="His brother spoke."))
    sex, selection, proposition = case.departures(case.run())
    assert "from male to female" in sex and "selections" in selection and "propositions" in proposition


def test_choices_are_free_until_a_ratio_has_been_seen(stand_in, asked):
    case = Case.untitled()
    stand_in.grade = "declined"
    record_comparison(case, asked)
    stand_in.grade = "indicative"
    run = run_with(case, System("mfr"))
    assert case.plan.system.method == "mfr"
    assert case.departures(run) == case.departures(case.runs[0]) == ()


def test_a_declared_plan_binds_even_the_first_run(stand_in, asked):
    case = Case.untitled()
    case.set_choices(Choices(System("mfr")))
    case.fix_plan()
    record_comparison(case, asked)
    assert case.departures(case.runs[0]) == (
        "The method was changed after it had been fixed, from mfr to auto.",
    )


def test_exploring_first_does_not_leave_the_method_open(stand_in, asked):
    case = Case.untitled()
    case.record_exploration("Tried every method.")
    record_comparison(case, replace(asked, system=System("mfr")))
    assert "from auto to mfr" in case.departures(case.runs[0])[0]
