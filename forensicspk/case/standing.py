"""Whether a run still stands for the case, and how it departs from what was fixed beforehand."""

from collections.abc import Sequence
from dataclasses import replace

from forensicspk.case.chain import sha256
from forensicspk.case.narration import SEXES, method_in_words, population_in_words, system_in_words
from forensicspk.case.records import Basis, CaseExhibit, Plan, Run, State, now
from forensicspk.engine.requests import System
from forensicspk.methods.base import Side
from forensicspk.storage import to_json


def on_side(state: State, side: Side) -> tuple[CaseExhibit, ...]:
    return tuple(item for item in state.exhibits if item.side == side and not item.removed)


def basis(state: State, questioned: CaseExhibit) -> Basis:
    known = _digest(on_side(state, "known"))
    return Basis(known, _digest([questioned]), state.choices.sex, state.choices.relevance)


def staleness(state: State, run: Run) -> str | None:
    if run.basis.questioned not in (_digest([item]) for item in on_side(state, "questioned")):
        return "The questioned recording or its selection has changed since this run."
    if run.basis.known != _digest(on_side(state, "known")):
        return "The known recordings or their selections have changed since this run."
    if run.basis.sex != state.choices.sex:
        return "The sex given for the questioned voice has changed since this run."
    if run.basis.relevance != state.choices.relevance:
        return "The reason for the choice of population has changed since this run."
    return None


def with_plan(state: State, *, declared: bool) -> State:
    """Return the state with the current choices as the primary ones.

    Starting a run fixes them too, but only until a number has been seen or the analyst has declared them.
    """
    seen = any(run.showed_number for run in state.runs)
    if state.plans:
        last = state.plans[-1]
        unchanged = last.system == state.choices.system and last.declared >= declared
        if unchanged or (not declared and (seen or last.declared)):
            return state
    return replace(state, plans=(*state.plans, Plan(state.choices.system, now(), declared, seen)))


def primary(state: State) -> Plan | None:
    """Return the last plan that was fixed before any number was seen."""
    return next((plan for plan in reversed(state.plans) if not plan.after_result), None)


def departures(state: State, run: Run) -> tuple[str, ...]:
    plan = primary(state)
    first = next((earlier for earlier in state.runs if earlier.showed_number), None)
    if plan is None:
        return ()
    if first is None or first.number > run.number:
        # Nothing had been seen, so this run was itself the plan unless another had been declared.
        first = run
        plan = plan if plan.declared and plan.fixed <= run.started else replace(plan, system=run.system)
    when = "after a result had been seen" if first.number < run.number else "after it had been fixed"

    found = []
    if _method(run.system) != _method(plan.system):
        found.append(f"The method was changed {when}, from {method_in_words(plan.system)}.")
    if _population(run.system) != _population(plan.system):
        found.append(f"The population was changed {when}, from {population_in_words(plan.system)}.")
    elif run.sex and first.sex and run.sex != first.sex:
        found.append(f"The population was changed {when}, from {SEXES[first.sex]} speakers.")
    elif _population_edited(first, run):
        found.append(f"The population's recordings were changed {when}.")
    if state.plans[-1].after_result and state.plans[-1].system not in (run.system, plan.system):
        later = system_in_words(state.plans[-1].system)
        found.append(f"The primary method and population were later changed to {later}.")
    if run.basis.known != first.basis.known or (
        run.questioned == first.questioned and run.basis.questioned != first.basis.questioned
    ):
        found.append(f"The recordings or their selections were changed {when}.")
    if first.showed_number and first.propositions != (
        state.details.same_speaker,
        state.details.different_speaker,
    ):
        found.append("The propositions were given their present wording after a result had been seen.")
    return tuple(found)


def _digest(items: Sequence[CaseExhibit]) -> str:
    return sha256(to_json([item.exhibit for item in items]))


def _method(system: System) -> System:
    return replace(system, population=None, population_filter={})


def _population(system: System) -> System:
    return System(population=system.population, population_filter=system.population_filter)


def _population_edited(first: Run, run: Run) -> bool:
    same_source = run.system.population is not None and _population(first.system) == _population(run.system)
    return same_source and len({first.fingerprint, run.fingerprint} - {None}) == 2
