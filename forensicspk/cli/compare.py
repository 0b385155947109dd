"""`forensicspk compare`."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensicspk.cli.common import (
    PATH,
    json_option,
    print_json,
    print_rows,
    progress_bar,
    report_option,
    system_options,
)
from forensicspk.cli.exhibit_options import exhibit_options, exhibits_from
from forensicspk.errors import InputError

if TYPE_CHECKING:
    from forensicspk.engine import CompareRequest, Comparison, System


class _OneQuestioned(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse a second questioned file, which would be dropped or taken for the known speaker's."""
        places = [index for index, argument in enumerate(args) if argument.split("=")[0] == "--questioned"]
        following = args[places[0] + (1 if "=" in args[places[0]] else 2) :][:1] if places else []
        rest = super().parse_args(ctx, list(args))
        known = ctx.params.get("known") or ()
        if len(places) > 1 or (following and Path(following[0]) in known[1:]):
            raise InputError(
                "compare takes one questioned file. Give the known files first, and use “score” for more."
            )
        return rest


@click.command(cls=_OneQuestioned)
@click.argument("known", nargs=-1, required=True, type=PATH)
@click.option("--questioned", required=True, type=PATH, metavar="FILE", help="The questioned recording.")
@click.option("--sex", default="", metavar="f|m", help="Of the questioned voice. Estimated if not given.")
@click.option("--relevance", default="", metavar="TEXT", help="Why the population suits this case.")
@report_option
@click.option("--case", type=PATH, metavar="DIR", help="Keep the exhibits and the run in this case folder.")
@json_option
@system_options
@exhibit_options("known")
@exhibit_options("questioned")
def compare(
    known: tuple[Path, ...],
    questioned: Path,
    sex: str,
    relevance: str,
    report: Path | None,
    case: Path | None,
    as_json: bool,
    system: "System",
    **decisions: Any,
) -> None:
    """Compare recordings of one known speaker with a questioned recording.

    \b
    Examples:
      forensicspk compare interview.wav --questioned call.amr --report report.pdf
      forensicspk compare interview.wav --questioned call.wav --questioned-channel 2 \\
          --population speakers.csv --sex m --relevance "Adult men from the same region"
    """
    from forensicspk.corpus.manifest import parse_sex
    from forensicspk.engine import CompareRequest

    sides = exhibits_from(known, decisions, "known"), exhibits_from([questioned], decisions, "questioned")[0]
    run_comparison(CompareRequest(*sides, system, parse_sex(sex), relevance), report, case, as_json)


def run_comparison(
    request: "CompareRequest", report: Path | None, folder: Path | None, as_json: bool
) -> None:
    from forensicspk import engine
    from forensicspk.report.destination import check_destination
    from forensicspk.report.export import summary

    if report:
        check_destination(report, ".pdf")
    with progress_bar() as progress, ExitStack() as open_cases:
        case = None
        if folder:
            from forensicspk.case import Case, record_comparison

            case = open_cases.enter_context(Case.open_or_create(folder))
            comparison = record_comparison(case, request, progress)
        else:
            comparison = engine.compare(request, progress=progress)
        if report:
            from forensicspk.report.comparison import write_report

            write_report(report, comparison, case=case, progress=progress)
    if as_json:
        print_json(summary(comparison))
    else:
        print_rows(_rows(comparison))


def _rows(comparison: "Comparison") -> Iterator[tuple[str, str]]:
    from forensicspk.conditions.wording import describe
    from forensicspk.evidence import wording
    from forensicspk.report.laboratory import load_laboratory
    from forensicspk.report.subject import Subject

    for side, inspections in (("Known", comparison.known), ("Questioned", [comparison.questioned])):
        for inspection in inspections:
            yield side, f"{inspection.path.name}: {describe(inspection.condition)}"
            yield from (("Finding", finding.message) for finding in inspection.findings)
    raw = [
        f"{part.method} {part.raw_score:.3f}"
        for part in comparison.contributions
        if part.raw_score is not None
    ]
    yield "Method", comparison.method + (f" (raw scores: {', '.join(raw)})" if raw else "")
    if comparison.sex:
        yield (
            "Sex",
            {"f": "female", "m": "male"}[comparison.sex] + ("" if comparison.request.sex else " (estimated)"),
        )
    yield (
        "Grade",
        comparison.grade + (": not validated for this case" if comparison.grade == "indicative" else ""),
    )
    if lr := comparison.lr:
        statement = wording.statement(lr.bounded, Subject(comparison, None).population)
        low, high = map(wording.ratio_text, lr.interval)
        yield (
            "LR",
            wording.ratio_text(lr.bounded) + (f" (95% interval {low} to {high})" if low != high else ""),
        )
        yield "", f"{statement} {wording.bound_note(lr.bounded, lr.unbounded)}"
        if comparison.grade == "validated":
            yield "Conclusion", wording.verbal_conclusion(lr.bounded, load_laboratory().scale)
    if checked := comparison.validation:
        yield "Validation", f"EER {checked.eer:.1f}%, Cllr {checked.cllr:.2f}, on {checked.speakers} speakers"
    yield from (("Reason", reason) for reason in comparison.reasons)
    yield from (("Note", remark) for remark in comparison.remarks)
