"""Writes the stored case of the current format: `python -m tests.case.make_fixture`.

Run it once for each new format, and keep the older folders: they must go on opening. The sound is a
buzz and the results are made up, so the case verifies but does not replay.
"""

import os
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from forensicspk import case as cases
from forensicspk import engine
from forensicspk.audio.speech import Segment
from forensicspk.case.folder import LOCK
from forensicspk.case.records import FORMAT
from forensicspk.conditions.condition import Codec, Corrections
from forensicspk.errors import Cancelled
from tests.case import samples


def main():
    os.environ["LOGNAME"] = "fixture"
    stand_in = engine.compare = samples.StandInEngine()
    folder = Path(__file__).parent / f"format-{FORMAT}"
    with tempfile.TemporaryDirectory() as scratch, cases.Case.create(folder) as case:
        case.set_details(cases.Details("Fixture", "First Analyst", notes="Made-up results. ملاحظة 王"))
        request = samples.request_in(Path(scratch))
        stand_in.grade = "declined"
        cases.record_comparison(case, request)
        stand_in.error = Cancelled()
        with suppress(Cancelled):
            case.run()

        (phones := Path(scratch, "phones.TextGrid")).write_text('File type = "ooTextFile"\n')
        corrections = Corrections(band_hz=(300.0, 3400.0), codec=Codec("gsm", 13000))
        questioned = engine.Exhibit(
            request.questioned.path, 1, (Segment(0.02, 0.08),), corrections, True, phones
        )
        case.update_exhibit(2, notes="Hum.", marks=[Segment(0.0, 0.02, "Other speaker")])
        stand_in.grade, stand_in.error = "validated", None
        cases.record_comparison(case, replace(request, questioned=questioned, sex="m", relevance="A test."))
        cases.begin_review(case, "Second Analyst")
        cases.confirm_checks(case)
        cases.replay(case)
        cases.sign_review(case, "Agreed.")
    (folder / LOCK).unlink(missing_ok=True)


if __name__ == "__main__":
    main()
