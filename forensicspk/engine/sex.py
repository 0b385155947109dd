"""The questioned voice's sex, where the analyst has not given it."""

from forensicspk.audio.speech import Speech
from forensicspk.engine.requests import Sex
from forensicspk.engine.scorers import built_in_method

_ENOUGH_SPEECH_S = 30


def estimate_sex(speech: Speech) -> Sex:
    probability = built_in_method("network").female_probability(speech.excerpt(_ENOUGH_SPEECH_S, 0.5))
    return "f" if probability >= 0.5 else "m"
