"""Every experiment, by the name that the command line and the window use."""

from collections.abc import Callable
from dataclasses import dataclass

from forensicspk.experiments import cutoff_detection, fm_bands, fm_banks, in_set, nerf_table, noise
from forensicspk.experiments.results import Findings
from forensicspk.experiments.setup import Setup


@dataclass(frozen=True)
class Experiment:
    summary: str
    run: Callable[[Setup], Findings]


EXPERIMENTS: dict[str, Experiment] = {
    "in-set": Experiment(
        "Every band-limit system, oracle and blind, on the in-set/out-of-set task.", in_set.run
    ),
    "cutoff-detection": Experiment("The accuracy of the two cut-off detectors.", cutoff_detection.run),
    "mask-errors": Experiment(
        "Noise 1: plain GMMs against GMM-UBMs when the mask is wrong.", noise.mask_errors
    ),
    "noise-trackers": Experiment(
        "Noise 2: the eight noise trackers, and their mask ROC.", noise.noise_trackers
    ),
    "speech-estimators": Experiment("Noise 3: the rules that estimate the speech.", noise.speech_estimators),
    "training-data": Experiment("Noise 4: model size against the amount of enrolment.", noise.training_data),
    "mfcc-baselines": Experiment("Noise 5: missing data against MFCC systems.", noise.mfcc_baselines),
    "learned-mask": Experiment(
        "The learned and the fuzzy masks, between Lin03Mod and the ideal.", noise.learned_mask
    ),
    "fm-banks": Experiment("The five FM filter banks, alone and fused with cepstra.", fm_banks.run),
    "fm-bands": Experiment("Where speaker information lies, and the banks learned from it.", fm_bands.run),
    "nerf": Experiment("The prosodic models, alone and combined with cepstra.", nerf_table.run),
}
