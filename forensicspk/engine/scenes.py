"""Simulated casework: a population on random equipment, in random channels and real noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forensicspk.audio.speech import Speech
from forensicspk.conditions.condition import CLEAN_SNR_DB, Channel, Codec, Condition, Noise
from forensicspk.conditions.measure import measure
from forensicspk.conditions.reproduce import reproduce
from forensicspk.conditions.variety import random_channel, random_equipment, random_noise
from forensicspk.conditions.wording import describe
from forensicspk.engine.population_samples import as_received
from forensicspk.engine.scoring import HeldSample, nearest_anchor
from forensicspk.masks.edges import GENTLE_ORDER, WALL_ORDER
from forensicspk.methods.base import Background
from forensicspk.parallel import map_items

_BABBLE = Noise("babble")


def _telephone(codec: Codec | None, snr_db: float = CLEAN_SNR_DB) -> Channel:
    return Channel((300.0, 3400.0), snr_db=snr_db, codec=codec, edge_order=GENTLE_ORDER)


# For each round: the seconds of speech in a clean and in a damaged known side, those in the questioned
# sides, and three channels that casework is sure to bring. The first is also the damaged known side's.
_ROUNDS = (
    (
        25,
        15,
        (8, 9, 6, 8, 2.5, 1.5, 12, 4),
        (_telephone(Codec("amr-nb", 12_200)), Channel((0.0, 2200.0)), Channel(snr_db=1, noise=_BABBLE)),
    ),
    (
        12,
        25,
        (2.5, 8, 7, 9, 4, 16, 2, 6),
        (Channel(snr_db=3), Channel((0.0, 3000.0)), _telephone(Codec("amr-nb", 5150), 6)),
    ),
    (
        60,
        8,
        (55, 30, 8, 7, 35, 3, 10, 5),
        (Channel((0.0, 1800.0)), Channel(snr_db=7, noise=_BABBLE), _telephone(Codec("gsm", 13_000))),
    ),
    (
        22,
        20,
        (4, 8, 9, 7, 12, 2.5, 6, 1.5),
        (
            Channel(snr_db=12, noise=_BABBLE, rt60_s=0.5, codec=Codec("opus", 16_000)),
            Channel(snr_db=-1),
            _telephone(Codec("amr-nb", 6700)),
        ),
    ),
    (
        5,
        25,
        (6, 10, 3, 8, 2, 20, 5, 9),
        (
            _telephone(Codec("amr-nb", 7950), 10),
            Channel(rt60_s=0.7),
            Channel((0.0, 4000.0), edge_order=WALL_ORDER),
        ),
    ),
    (
        35,
        4,
        (25, 7, 40, 8, 30, 2.5, 9, 5),
        (Channel(snr_db=5, noise=_BABBLE), _telephone(Codec("g711", 64_000), 20), Channel(snr_db=9)),
    ),
)
# In the other takes each recording keeps its own microphone, as happens in casework too.
_NEW_EQUIPMENT_CHANCE = 0.7


@dataclass(frozen=True)
class Take:
    """One side of a scene: what is done to each of the population's recordings."""

    condition: Condition
    new_equipment: bool
    seed: int


@dataclass(frozen=True)
class Scene:
    known: Take
    questioned: Take

    @property
    def name(self) -> str:
        return f"Known: {describe(self.known.condition)}. Questioned: {describe(self.questioned.condition)}."


def draw_round(number: int, rng: np.random.Generator) -> list[Scene]:
    """Return a dozen scenes, which share takes to save work. The first is undamaged."""

    def take(channel: Channel, speech_s: float) -> Take:
        return Take(
            Condition(channel, float(speech_s)),
            bool(rng.random() < _NEW_EQUIPMENT_CHANCE),
            int(rng.integers(2**32)),
        )

    clean_s, damaged_s, lengths_s, usual = _ROUNDS[number % len(_ROUNDS)]
    channels = [Channel(), *usual]
    while len(channels) < len(lengths_s):
        if (channel := random_channel(rng)) != Channel():
            channels.append(channel)
    questioned = list(map(take, channels, lengths_s))
    clean, damaged = take(Channel(), clean_s), take(usual[0], damaged_s)
    return [
        *(Scene(clean, each) for each in questioned),
        *(Scene(damaged, each) for each in (*questioned[:3], questioned[6])),
    ]


def render(take: Take, speech: Sequence[Speech], background: Background) -> list[HeldSample]:
    """Return each recording as it would arrive in this take, with its condition measured blind."""
    talkers = [talker.samples for talker in background.speech]

    def one(index: int) -> HeldSample:
        rng = np.random.default_rng([take.seed, index])
        excerpt = speech[index].excerpt(take.condition.speech_s * rng.uniform(0.85, 1.2), rng.random())
        if take.new_equipment:
            excerpt = random_equipment(excerpt, rng)
        channel, noise = take.condition.channel, None
        if channel.snr_db < CLEAN_SNR_DB:
            channel = replace(channel, snr_db=channel.snr_db + rng.uniform(-2, 2))
            noise = random_noise(background.noises, talkers, len(excerpt.samples), channel.noise.kind, rng)
        if channel != Channel():
            excerpt = as_received(reproduce(excerpt, channel, rng, noise))
        return HeldSample(excerpt, measure(excerpt))

    return map_items(one, range(len(speech)))


def usual_anchor(conditions: Sequence[Condition]) -> Condition:
    """Return the grid's condition that most of a take's recordings were measured to be in."""
    return Counter(map(nearest_anchor, conditions)).most_common(1)[0][0]
