"""`forensicspk doctor`."""

import sys
from dataclasses import asdict

import click

from forensicspk.cli.common import json_option, print_json, print_rows
from forensicspk.errors import InputError

SCRIPT_SAMPLES = {
    "Cyrillic": "ж",
    "Greek": "λ",
    "Arabic": "ع",
    "Hebrew": "ש",
    "Devanagari": "क",
    "Chinese": "录",
}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the codecs, models, fonts, Qt libraries and sound.

    The exit status is 1 if comparisons or reports cannot be made.
    """
    from forensicspk.engine.doctor import check_engine, run_check
    from forensicspk.gui.qt_libraries import describe_display, describe_sound

    checks = [
        *check_engine(),
        run_check("PDF reports", _reports),
        run_check("Fonts", _fonts, essential=False),
        run_check("Window", describe_display, essential=False),
        run_check("Sound", describe_sound, essential=False),
    ]
    if as_json:
        print_json({"checks": [asdict(check) for check in checks]})
    else:
        print_rows((f"{check.status:8} {check.part}", check.detail) for check in checks)
    if any(check.status == "failed" for check in checks):
        sys.exit(1)


def _typeset(text: str) -> None:
    from forensicspk.report.blocks import Document
    from forensicspk.report.laboratory import Laboratory
    from forensicspk.report.typesetting import pdf

    pdf(Document(text, "", "", (), ()), Laboratory())


def _reports() -> str:
    _typeset("Trial page")
    return "A trial page was typeset."


def _fonts() -> str:
    lacking = []
    for script, letter in SCRIPT_SAMPLES.items():
        try:
            _typeset(letter)
        except InputError:
            lacking.append(script)
    if lacking:
        raise InputError(
            f"Reports cannot show names in {', '.join(lacking)}. Install the Noto fonts "
            "(on Debian or Ubuntu: sudo apt install fonts-noto-core fonts-noto-cjk)."
        )
    return f"Reports can show Latin, {', '.join(SCRIPT_SAMPLES)}."
