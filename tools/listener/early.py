"""Fit the network's early outputs, which guess what it will answer once it has heard more.

    python -m tools.listener.early FOLDER...

They are units of its last layer, so the rest stays as train.py left it. Build the kernels before
and after. Folders are as bench.quality.corpus describes, and only their sound is used.
"""

import argparse
from collections.abc import Iterator
from ctypes import byref
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from bench.quality.corpus import Floats, read_corpus
from talkhead.kernels.blocks import numbers
from talkhead.kernels.catalogue import VOICES
from talkhead.kernels.listen import layout as at
from talkhead.kernels.loader import entry
from talkhead.speech.audio import to_pcm
from talkhead.speech.listen.classes import class_names, looks
from talkhead.speech.listen.scores import Table
from tools.listener import noises
from tools.listener.examples import SPEEDS

STEPS_EARLY = (at.FRAMES_AHEAD - at.EARLY_FRAMES_AHEAD) // at.FRAMES_A_STEP
UNITS = at.FRAMES_A_STEP * at.OUTPUTS
NOISE_COUNT = 60
SHRINKAGE = 1e-4


def sounds(folders: list[Path]) -> Iterator[Floats]:
    """Each clip at each speed, clean and in noise, and then noises alone."""
    random = np.random.default_rng(0)

    def noise() -> Floats:
        made = noises.any_noise(random)
        return np.asarray(made / (made.std() + 1e-12))

    for clip in (clip for folder in folders for clip in read_corpus(folder)):
        for speed in SPEEDS if (sound := clip.sound()) else ():
            assert sound is not None
            samples = np.pad(sound.samples(round(noises.RATE / speed)), noises.RATE // 4)
            yield samples.astype(np.float64)
            level = samples.std() * 10 ** random.uniform(-2, -0.7)
            yield samples + np.resize(noise(), len(samples)) * level
    for _ in range(NOISE_COUNT):
        yield noise() * 10 ** random.uniform(-3, -0.8)


def steps_of(sound: Floats) -> tuple[Table, Table]:
    """For each step, the last layer's inputs and a 1, and its outputs STEPS_EARLY later."""
    ear, pcm = at.Ear(), to_pcm(sound.astype(np.float32))
    kept = numbers(ear.network.inputs, np.float32).reshape(-1, at.WIDTH)[-at.TAPS :]
    inputs: list[Table] = []
    outputs, size = [], 2 * noises.RATE // at.FRAMES_A_SECOND
    for start in range(0, len(pcm) - size, size):
        entry("listen")(byref(ear), pcm[start : start + size], size // 2, noises.RATE)
        ear.answers.first = ear.decided
        if ear.network.frames // at.FRAMES_A_STEP > len(inputs):
            inputs.append(
                np.append(np.roll(kept, -ear.network.newest[-1], 0).clip(0), np.float32(1))
            )
            outputs.append(numbers(ear.network.sums, np.float32)[:UNITS].copy())
    return np.array(inputs[:-STEPS_EARLY]), np.array(outputs[STEPS_EARLY:])


def fit(inputs: Table, outputs: Table) -> Floats:
    """Inputs x UNITS, by cross-entropy for the classes and by least squares for the lips."""

    def read(values: Table) -> Table:
        scores, lips = np.split(values.reshape(-1, at.OUTPUTS), [at.CLASS_COUNT], axis=1)
        return np.hstack([softmax(scores, axis=1), lips])

    # The search is quick only on inputs that are uncorrelated.
    spread = inputs.T.astype(float) @ inputs / len(inputs) + SHRINKAGE * np.eye(inputs.shape[1])
    whitening = np.linalg.inv(np.linalg.cholesky(spread)).T
    white, wanted = inputs @ whitening.astype(np.float32), read(outputs)

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, UNITS)
        found, plain = read(white @ weights.astype(np.float32)), whitening @ weights
        errors, count = found - wanted, at.CLASS_COUNT
        wrong = -(wanted[:, :count] * np.log(found[:, :count] + 1e-20)).sum(dtype=float)
        total = (wrong + np.square(errors[:, count:]).sum(dtype=float) / 2) / len(white)
        slope = white.T @ errors.reshape(-1, UNITS) / len(white) + SHRINKAGE * whitening.T @ plain
        return total + SHRINKAGE * np.square(plain).sum() / 2, slope.ravel()

    start = (white.T @ outputs / len(white)).ravel()
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return np.asarray(whitening @ best.x.reshape(-1, UNITS))


def main() -> None:
    """Listen, fit and save."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    steps = zip(*map(steps_of, sounds(parser.parse_args().folders)), strict=True)
    fitted, stored = fit(*map(np.concatenate, steps)), np.load(VOICES / "network.npy")
    weights, biases = fitted[:-1].reshape(at.TAPS, at.WIDTH, UNITS), fitted[-1]
    # A guess is often unsure, and the search's favour would then shut the lips too often.
    is_shut = np.isin([*class_names(), "", ""] * at.FRAMES_A_STEP, looks()[at.SHUT])
    biases -= np.log(at.FAVOUR_FOR_SHUT) * is_shut
    scales = np.abs(weights).max(axis=(0, 1)) / 127
    early = {"weights": np.round(weights / scales), "scales": scales, "biases": biases}
    for name, values in early.items():
        stored[name][-1][..., UNITS:] = values
    np.save(VOICES / "network.npy", stored)


if __name__ == "__main__":
    main()
