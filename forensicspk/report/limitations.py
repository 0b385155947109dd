"""The limitations that follow from this case's recordings, population and result."""

from collections.abc import Iterator

from forensicspk.conditions.condition import Corrections
from forensicspk.report.blocks import Block, Bullets, Heading
from forensicspk.report.subject import Item, Subject

# These decide only what is worth telling the reader. What is declined is the engine's decision.
_LITTLE_SPEECH_S = 15
_LOW_SNR_DB = 15
_NARROW_BAND_HZ = 5000
_REVERBERANT_S = 0.4
_FEW_SPEAKERS = 30
_POOR_CLLR = 0.5


def limitations(subject: Subject) -> list[Block]:
    found = [
        *_of_grade(subject),
        *subject.comparison.remarks,
        *subject.departures,
        *(text for item in subject.items for text in _of_recording(item)),
        *_of_validation(subject),
        "The method does not test for disguise, imitation, editing or synthetic speech. It assumes that the "
        "speech selected in the known recordings is the known speaker’s, and that one person spoke all the "
        "speech selected in the questioned one.",
    ]
    return [Heading("Limitations"), Bullets(list(dict.fromkeys(found)))]


def _of_grade(subject: Subject) -> Iterator[str]:
    comparison = subject.comparison
    if subject.is_demo:
        yield "The comparison uses synthetic speech that was made for a demonstration."
    if comparison.grade == "indicative":
        yield "The result is not validated for this case, so no verbal conclusion is given."
    if subject.rests_on_read_speech:
        yield (
            "The calibration rests on read English speech, whose sessions often share a microphone and a "
            "room. That is easier than casework, so the error rates here are likely to be too low, and the "
            "ratio may be too far from 1. For another language, accent or style, its accuracy is unknown."
        )
    if comparison.sex and not comparison.request.sex:
        yield "The sex of the questioned voice was estimated. If it is wrong, so is the population."


def _of_recording(item: Item) -> Iterator[str]:
    condition = item.inspection.condition
    channel = condition.channel
    faults = []
    if condition.speech_s < _LITTLE_SPEECH_S:
        faults.append(f"only {condition.speech_s:.1f} s of net speech")
    if channel.band_hz[1] < _NARROW_BAND_HZ:
        faults.append(f"little or no sound above {channel.band_hz[1]:.0f} Hz")
    if channel.snr_db < _LOW_SNR_DB:
        faults.append(f"much noise (a signal-to-noise ratio of {channel.snr_db:z.0f} dB)".replace(" -", " −"))
    if channel.rt60_s >= _REVERBERANT_S:
        faults.append("marked reverberation")
    if faults:
        listed = " and ".join(filter(None, (", ".join(faults[:-1]), faults[-1])))
        yield f"{item.title} has {listed}. That leaves less of the voice to compare."
    if item.inspection.findings:
        yield f"{item.title} has findings, listed under Exhibits, that may bear on the result."
    if item.exhibit.corrections != Corrections():
        yield f"The result depends on values that the analyst set for recording {item.label}."


def _of_validation(subject: Subject) -> Iterator[str]:
    validation, lr = subject.comparison.validation, subject.comparison.lr
    if validation is None or lr is None:
        return
    yield (
        "The population’s recordings were put into the case’s conditions by simulation, which may differ "
        "from the real equipment and rooms. It does not reproduce stress, illness or the passing of years."
    )
    if validation.speakers < _FEW_SPEAKERS:
        yield (
            f"The validation has only {validation.speakers} speakers. Its figures are uncertain, and it "
            "cannot show how the method treats rare voices or close relatives."
        )
    if validation.cllr > _POOR_CLLR:
        yield f"In these conditions the method tells speakers apart poorly (Cllr {validation.cllr:.2f})."
    if lr.bounded != lr.unbounded:
        yield "The ratio was limited to a bound, so its size reflects the size of the validation as well."
    if lr.interval[0] < 0 < lr.interval[1]:
        yield "The interval includes 1: with another sample of speakers, the ratio could point either way."
