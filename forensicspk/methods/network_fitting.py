"""Train the speaker network and its back end on background speech."""

import numpy as np

from forensicspk.methods.base import Background
from forensicspk.methods.network_examples import Examples
from forensicspk.models.network import activations, pooled
from forensicspk.models.network_gradients import SPREAD_FLOOR
from forensicspk.models.network_training import initial_weights, train
from forensicspk.parallel import map_items
from forensicspk.progress import Progress
from forensicspk.storage import Arrays, nested

# Reached with two hours of net speech. Less speech has less to teach, and is trained for less long.
MOST_STEPS = 5600
_FULL_SPEECH_S = 7200
_FEWEST_STEPS = 3


def fit_network(background: Background, rng: np.random.Generator, progress: Progress) -> Arrays:
    examples_rng, weights_rng, back_end_rng = rng.spawn(3)
    examples = Examples(background, examples_rng, progress)
    weights = trained_weights(background, examples, weights_rng, progress)
    return with_back_end(weights, background, examples, back_end_rng, progress)


def trained_weights(
    background: Background, examples: Examples, rng: np.random.Generator, progress: Progress
) -> Arrays:
    share = min(1, sum(speech.speech_s for speech in background.speech) / _FULL_SPEECH_S)
    n_steps = max(_FEWEST_STEPS, round(MOST_STEPS * share**1.5))
    weights = initial_weights(examples.n_voices, rng)
    for done, _ in enumerate(train(weights, examples.pair, n_steps, rng), 1):
        progress("Training the speaker network", done, n_steps)
    return weights


def with_back_end(
    weights: Arrays, background: Background, examples: Examples, rng: np.random.Generator, progress: Progress
) -> Arrays:
    def statistics_of(item: tuple[int, np.random.Generator]) -> np.ndarray:
        inputs = [examples.draw(item[0], 1, item[1], damaged=copy > 0) for copy in range(6)]
        return pooled(activations(weights, np.stack(inputs))[-1])

    items = list(enumerate(rng.spawn(len(background.speech))))
    statistics = np.array(map_items(statistics_of, items, "Fitting the back end", progress))
    centre = statistics.mean((0, 1))
    projection = weights["embedding"] / np.sqrt(statistics.var((0, 1)) + SPREAD_FLOOR)[:, None]
    x = (statistics - centre) @ projection
    x = (x / np.linalg.norm(x, axis=2, keepdims=True)).mean(1)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    y = np.where(np.array(background.sexes) == "f", 1.0, -1.0)
    sex = 8 * np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)
    layers = {name: array.astype(np.float16) for name, array in weights.items() if name[-1].isdigit()}
    return nested("layers", layers) | {"centre": centre, "projection": projection, "sex": sex}
