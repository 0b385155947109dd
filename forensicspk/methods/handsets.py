"""The simulated handsets that the cepstral baseline's feature mapping knows."""

from collections.abc import Callable, Sequence

import numpy as np

from forensicspk.audio.speech import Speech
from forensicspk.conditions.condition import Channel, Codec
from forensicspk.conditions.reproduce import reproduce
from forensicspk.masks.edges import GENTLE_ORDER, WALL_ORDER
from forensicspk.models.feature_mapping import FeatureMapping
from forensicspk.models.gmm import Gmm
from forensicspk.parallel import map_items
from forensicspk.progress import Progress

HANDSETS = (
    Channel(),
    Channel((0.0, 4000.0), edge_order=WALL_ORDER),
    Channel((300.0, 3400.0), codec=Codec("g711", 64_000), edge_order=GENTLE_ORDER),
    Channel((300.0, 3400.0), codec=Codec("amr-nb", 7400), edge_order=GENTLE_ORDER),
    Channel(rt60_s=0.6, snr_db=15.0),
)

_RECORDINGS = 150
_SPEECH_S = 5.0


def fit_handsets(
    root: Gmm,
    recordings: Sequence[Speech],
    frames_of: Callable[[Speech], np.ndarray],
    rng: np.random.Generator,
    progress: Progress,
) -> FeatureMapping:
    """Every handset carries the same speech, so that its model learns the channel and not the speakers."""
    chosen = rng.permutation(len(recordings))[:_RECORDINGS]

    def through_each(job: tuple[int, np.random.Generator]) -> list[np.ndarray]:
        excerpt = recordings[job[0]].excerpt(_SPEECH_S)
        return [frames_of(reproduce(excerpt, handset, job[1])) for handset in HANDSETS]

    jobs = list(zip(chosen, rng.spawn(len(chosen)), strict=True))
    rows = map_items(through_each, jobs, "Simulating handsets", progress)
    return FeatureMapping.fit(root, [np.vstack(column) for column in zip(*rows, strict=True)])
