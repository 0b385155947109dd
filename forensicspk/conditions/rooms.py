"""Impulse responses of rooms, from the statistics of reflections rather than from a floor plan."""

import numpy as np

from forensicspk.audio.speech import RATE

_SOUND_M_PER_S = 343.0
_VOLUMES_M3 = (50.0, 150.0)
FAR_M = (1.5, 4.0)
NEAR_M = (0.1, 0.4)


def room_response(rt60_s: float, distances_m: tuple[float, float], rng: np.random.Generator) -> np.ndarray:
    """Return a random room's response at a random distance, with the direct sound first and of height 1.

    Reflections arrive ever more densely, at 4 pi c^3 t^2 / V a second, and their summed energy follows
    from the critical distance (Kuttruff, Room Acoustics).
    """
    volume_m3, distance_m = rng.uniform(*_VOLUMES_M3), rng.uniform(*distances_m)
    after_s = np.arange(max(2, round(0.8 * rt60_s * RATE))) / RATE
    travelled_m = distance_m + _SOUND_M_PER_S * after_s
    density = np.minimum(4 * np.pi * _SOUND_M_PER_S * travelled_m**2 / volume_m3 / RATE, 1)
    arrivals = rng.random(len(after_s)) < density
    response = arrivals * rng.standard_normal(len(after_s)) / np.sqrt(density) * 10 ** (-3 * after_s / rt60_s)
    critical_m = 0.057 * np.sqrt(volume_m3 / rt60_s)
    response *= distance_m / critical_m / max(float(np.linalg.norm(response)), 1e-9)
    response[0] = 1
    return response.astype(np.float32)
