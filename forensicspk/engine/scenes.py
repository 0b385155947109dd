"""Simulated casework: a population on random equipment, in random channels and real noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forensicspk.audio.speech import Speech
from forensicspk.conditions.condition import CLEAN_SNR_DB, Channel, Condition
from forensicspk.conditions.measure import measure
from forensicspk.conditions.reproduce import reproduce
from forensicspk.conditions.variety import random_channel, random_equipment, random_noise
from forensicspk.conditions.wording import describe
from forensicspk.engine.population_samples import as_received
from forensicspk.engine.scoring import HeldSample, nearest_anchor
from forensicspk.methods.base import Background
from forensicspk.parallel import map_items

QUESTIONED_PER_ROUND = 8
# A round's damaged known side meets every second questioned side.
SCENES_PER_ROUND = QUESTIONED_PER_ROUND + QUESTIONED_PER_ROUND // 2

_KNOWN_S = (25, 12, 50, 20, 5, 30)
_DAMAGED_KNOWN_S = (15, 30, 4, 25, 8, 20)
_QUESTIONED_S = (8, 2.5, 6, 12, 9, 1.5, 25, 4, 8, 16, 7)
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

    def take(channel: Channel, lengths_s: Sequence[float], index: int) -> Take:
        condition = Condition(channel, float(lengths_s[index % len(lengths_s)]))
        return Take(condition, bool(rng.random() < _NEW_EQUIPMENT_CHANCE), int(rng.integers(2**32)))

    def damaged() -> Channel:
        while (channel := random_channel(rng)) == Channel():
            pass
        return channel

    channels = [Channel(), *(damaged() for _ in range(QUESTIONED_PER_ROUND - 1))]
    questioned = [take(c, _QUESTIONED_S, number * QUESTIONED_PER_ROUND + i) for i, c in enumerate(channels)]
    clean = take(Channel(), _KNOWN_S, number)
    # One damaged known side in a round came through the same channel as a questioned one.
    other = take(channels[2], _DAMAGED_KNOWN_S, number)
    return [*(Scene(clean, each) for each in questioned), *(Scene(other, each) for each in questioned[::2])]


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
