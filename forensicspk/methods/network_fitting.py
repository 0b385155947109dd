"""Train the speaker network and its back end on background speech."""

import numpy as np

from forensicspk.methods.base import Background
from forensicspk.methods.network_back_end import fit_back_end
from forensicspk.methods.network_examples import Examples
from forensicspk.models.network_training import initial_weights, train
from forensicspk.progress import Progress
from forensicspk.storage import Arrays, nested

# Reached with two hours of net speech. Less speech has less to teach, and is trained for less long.
_MOST_STEPS = 5600
_FULL_SPEECH_S = 7200
_FEWEST_STEPS = 3


def fit_network(background: Background, rng: np.random.Generator, progress: Progress) -> Arrays:
    examples_rng, weights_rng, back_end_rng = rng.spawn(3)
    examples = Examples(background, examples_rng, progress)
    weights = _trained_weights(background, examples, weights_rng, progress)
    layers = {name: array for name, array in weights.items() if name.startswith(("kernel", "bias"))}
    stored = {name: array.astype(np.float16) for name, array in layers.items()}
    return nested("layers", stored) | fit_back_end(layers, background, back_end_rng, progress)


def _trained_weights(
    background: Background, examples: Examples, rng: np.random.Generator, progress: Progress
) -> Arrays:
    share = min(1, sum(speech.speech_s for speech in background.speech) / _FULL_SPEECH_S)
    n_steps = max(_FEWEST_STEPS, round(_MOST_STEPS * share**1.5))
    weights = initial_weights(examples.n_voices, rng)
    for done, _ in enumerate(train(weights, examples.pair, n_steps, rng), 1):
        progress("Training the speaker network", done, n_steps)
    return weights
