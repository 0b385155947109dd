"""`forensicspk case`: check, read, review and export a case folder."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensicspk.cli.common import PATH, json_option, print_json, print_rows, progress_bar
from forensicspk.errors import InputError

if TYPE_CHECKING:
    from forensicspk.case import Replay

FAILED = 1

folder_argument = click.argument("folder", type=PATH, metavar="DIR")


def substitute_options(command: Any) -> Any:
    for name, what in (
        ("trained", "trained models"),
        ("model", "speaker model"),
        ("population", "population"),
    ):
        command = click.option(f"--{name}", type=PATH, help=f"Where to find the runs' {what} now.")(command)
    return command


@click.group()
def case() -> None:
    """Verify, replay, review or export a case.

    A case is made by “compare --case DIR” or in the window.
    """


@case.command()
@folder_argument
@click.option("--head", metavar="HASH", help="The log head that a report prints.")
@json_option
def verify(folder: Path, head: str | None, as_json: bool) -> None:
    """Check every exhibit, result and log entry. Exit with 1 if any is changed or missing."""
    from forensicspk.case import verify

    with progress_bar() as progress:
        found = verify(folder, head, progress)
    if as_json:
        print_json({"ok": found.ok} | asdict(found))
    elif found.ok:
        click.echo(f"The case is intact: {found.files} stored files and {found.log_entries} log entries.")
        click.echo("\n".join([f"Log head: {found.head}", *found.notes]))
    else:
        click.echo("\n".join(["The case fails verification.", *found.problems, *found.notes]))
    if not found.ok:
        raise SystemExit(FAILED)


@case.command()
@folder_argument
@substitute_options
@json_option
def replay(folder: Path, as_json: bool, **places: Path | None) -> None:
    """Compute every run again, without the cache. Exit with 1 unless each is reproduced."""
    from forensicspk.case import TOLERANCE, Case, Replay, Substitutes, replay, verify

    with progress_bar() as progress:
        # A case may be too damaged to open, and that is a failure too, not bad input.
        if problems := verify(folder, progress=progress).problems:
            outcome = Replay(problems, ())
        else:
            with Case.open(folder) as opened:
                outcome = replay(opened, Substitutes(**places), progress)
    if as_json:
        print_json({"ok": outcome.ok, "tolerance": TOLERANCE} | asdict(outcome))
    else:
        _print_replay(outcome)
    if not outcome.ok:
        raise SystemExit(FAILED)


@case.command()
@folder_argument
def log(folder: Path) -> None:
    """Print the log. It holds no likelihood ratio, so a reviewer may read it."""
    from forensicspk.case import Case

    with Case.open(folder) as opened:
        rows = [(f"{e.number:>3}  {e.time:%Y-%m-%d %H:%M:%S %z}", f"{e.by}: {e.text}") for e in opened.log]
        print_rows([*rows, ("Head", opened.head or "None")])
        if opened.read_only:
            click.echo(opened.read_only, err=True)


@case.command()
@folder_argument
@click.option("--reference", help="The case reference, printed on every page.")
@click.option("--analyst", help="The analyst's name.")
@click.option("--requested-by", help="Who asked for the examination.")
@click.option("--question", help="What was asked.")
@click.option("--same-speaker", help="The proposition that the known speaker spoke.")
@click.option("--different-speaker", help="The proposition that another speaker spoke.")
@click.option("--notes", help="Notes to print in the report.")
def describe(folder: Path, **texts: str | None) -> None:
    """Set the case's reference, propositions and notes, and print them. This can start a new case."""
    from forensicspk.case import Case

    given = {name: text for name, text in texts.items() if text is not None}
    with Case.open_or_create(folder) if given else Case.open(folder) as opened:
        opened.set_details(replace(opened.details, **given))
        details = asdict(opened.details)
    print_rows((name.replace("_", " ").capitalize(), text or "–") for name, text in details.items())


@case.command()
@folder_argument
@click.argument("outputs", type=PATH, metavar="FILE...", nargs=-1, required=True)
@click.option("--run", "number", type=int, help="The run's number. By default, the last that finished.")
def export(folder: Path, outputs: tuple[Path, ...], number: int | None) -> None:
    """Write a run as a report, JSON or CSV, according to each FILE's ending."""
    from forensicspk.case import Case
    from forensicspk.report import comparison, export

    writers: dict[str, Any] = {
        ".pdf": comparison.write_report,
        ".json": export.write_json,
        ".csv": export.write_csv,
    }
    for path in outputs:
        if path.suffix.lower() not in writers:
            raise InputError(f"The name {path} must end in .pdf, .json or .csv.")
    with Case.open(folder) as opened:
        runs = [run for run in opened.runs if run.status == "finished" and number in (None, run.number)]
        if not runs:
            raise InputError(f"The case has no finished run{'' if number is None else f' {number}'}.")
        result = opened.result(runs[-1])
        for path in outputs:
            writers[path.suffix.lower()](path, result, case=opened)
            click.echo(f"Wrote run {runs[-1].number} to {path}.")


@case.command()
@folder_argument
@click.option("--reviewer", required=True, help="The second analyst's name.")
@click.option("--remarks", default="", help="Remarks to print beside the signature.")
@substitute_options
def review(folder: Path, reviewer: str, remarks: str, **places: Path | None) -> None:
    """As a second analyst, check the selections and population blind, replay, and sign."""
    from forensicspk import case as cases
    from forensicspk.case.narration import for_reviewer

    with cases.Case.open(folder) as opened:
        cases.begin_review(opened, reviewer)
        try:
            print_rows(for_reviewer(opened.exhibits, opened.choices))
            click.confirm(
                "Have you listened, and do you agree with the selections and the population?", abort=True
            )
            cases.confirm_checks(opened)
            with progress_bar() as progress:
                _print_replay(cases.replay(opened, cases.Substitutes(**places), progress))
            if opened.review is None or opened.review.stage != "replayed":
                raise SystemExit(FAILED)
            click.confirm(f"Sign the review as {reviewer}?", abort=True)
            cases.sign_review(opened, remarks)
            click.echo(f"Signed. Log head: {opened.head}")
        finally:
            cases.abandon_review(opened)


@case.command()
@click.option("--name", help="The laboratory's name.")
@click.option("--address", multiple=True, help="A line of its address.")
@click.option("--logo", type=PATH, help="A PNG, JPEG or SVG file.")
@click.option("--paper", type=click.Choice(["a4", "us-letter", "us-legal"], case_sensitive=False))
@click.option(
    "--step",
    "steps",
    type=(float, str),
    multiple=True,
    metavar="RATIO NAME",
    help="A step of the verbal scale.",
)
@click.option("--reset", is_flag=True, help="Start again from the defaults.")
def laboratory(
    address: tuple[str, ...], steps: tuple[tuple[float, str], ...], reset: bool, **others: Any
) -> None:
    """Set and print the laboratory's name, logo, paper size and verbal scale, for all reports.

    \b
    Example:
      forensicspk case laboratory --name "Speech Laboratory" --logo crest.png \\
        --step 1 neutral --step 3 limited --step 100 strong
    """
    from forensicspk.evidence.wording import VerbalScale
    from forensicspk.report.laboratory import Laboratory, load_laboratory, save_laboratory

    given = {name: value for name, value in others.items() if value is not None}
    if address:
        given["address"] = "\n".join(address)
    if steps:
        try:
            given["scale"] = VerbalScale(tuple(sorted(steps)))
        except ValueError as error:
            raise InputError(str(error)) from error
    if given or reset:
        save_laboratory(replace(Laboratory() if reset else load_laboratory(), **given))
    saved = load_laboratory()
    print_rows(
        [
            ("Name", saved.name or "–"),
            ("Address", saved.address or "–"),
            ("Logo", str(saved.logo or "–")),
            ("Paper", saved.paper),
            ("Verbal scale", "\n".join(f"from {ratio:,.10g}: {name}" for ratio, name in saved.scale.steps)),
        ]
    )


def _print_replay(outcome: "Replay") -> None:
    if outcome.problems:
        click.echo("\n".join(["The case fails verification, so nothing was replayed.", *outcome.problems]))
    else:
        click.echo("\n".join(run.text for run in outcome.runs) or "The case has no finished run to replay.")
