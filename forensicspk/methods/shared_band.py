"""The frequencies that one side of a comparison has, and those that both have."""

from dataclasses import dataclass, field

from forensicspk.conditions.condition import Condition
from forensicspk.masks.bands import Passband


@dataclass(frozen=True, slots=True)
class SharedBand:
    own: Passband = field(default_factory=Passband)
    shared: Passband = field(default_factory=Passband)


def shared_bands(known: Condition, questioned: Condition) -> tuple[SharedBand, SharedBand]:
    first, second = (Passband(side.channel.band_hz, side.channel.notches_hz) for side in (known, questioned))
    return SharedBand(first, first & second), SharedBand(second, first & second)
