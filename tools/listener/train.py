"""Train the network that listens, and write its weights. It needs PyTorch.

    python -m tools.listener.train FOLDER[:WEIGHT]... --credit TEXT [--steps N] [--cache DIR]

Folders are as bench.quality.corpus describes. A WEIGHT multiplies how often one is drawn from.
Run tools.listener.early afterwards.
"""

import argparse
import pickle
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import talkhead as th
from bench.quality.corpus import read_corpus, weighted_folder
from talkhead.data import DATABASE
from talkhead.kernels.listen.layout import (
    BANDS,
    DILATIONS,
    FRAMES_A_STEP,
    FRAMES_AHEAD,
    LAYERS,
    SHUT,
    TAPS,
    WIDTH,
)
from talkhead.speech.listen.classes import class_names, looks
from tools.listener.batches import Batches
from tools.listener.examples import Example, example, noise_spectra

T = TypeVar("T")

INPUTS = FRAMES_A_STEP * (BANDS + 1)
LIP_OUTPUTS = 4
"""Opening and width as our own motion has them for the true phones, which only helps in training,
and then as they were tracked in video."""
OUTPUTS = len(class_names()) + LIP_OUTPUTS
MEAN_INPUT = 1.8
DROPOUT = 0.12
# Few clips have tracked lips, and the network would soon know them by heart.
LIP_WEIGHTS = torch.tensor([0.5, 0.5, 0.25, 0.25])
STEADINESS = 2.0
# Whether the lips shut shows more than anything else.
SHUT_WEIGHT = 2.0
IS_SHUT = torch.tensor([float(name in looks()[SHUT]) for name in class_names()])


class Model(nn.Module):  # type: ignore[misc]
    """The network of kernels/listen/network.py."""

    def __init__(self) -> None:
        super().__init__()
        sizes = [INPUTS, *[WIDTH] * (LAYERS - 1), FRAMES_A_STEP * OUTPUTS]
        self.layers = nn.ModuleList(nn.Linear(TAPS * sizes[n], sizes[n + 1]) for n in range(LAYERS))
        # Drawing dropout's masks afresh would take as long as all the rest.
        self._masks = functional.dropout(torch.ones(1 << 22), DROPOUT).bfloat16()

    def forward(self, frames: Tensor) -> Tensor:
        """Batch x frames x OUTPUTS, for all but the last frames, which are looked ahead to."""
        state = frames.reshape(len(frames), -1, INPUTS).bfloat16()
        steps = state.shape[1]
        for number, (layer, dilation) in enumerate(zip(self.layers, DILATIONS, strict=True)):
            active = state.relu()
            if number and self.training:
                start = torch.randint(len(self._masks) - active.numel(), ())
                active = active * self._masks[start:][: active.numel()].view_as(active)
            padded = functional.pad(active, (0, 0, (TAPS - 1) * dilation, 0))
            taps = torch.cat([padded[:, tap * dilation :][:, :steps] for tap in range(TAPS)], 2)
            with torch.autocast("cpu", torch.bfloat16):
                change = layer(taps if number else taps - MEAN_INPUT)
            state = state + change if 0 < number < LAYERS - 1 else change
        return state.float().reshape(len(frames), -1, OUTPUTS)[:, FRAMES_AHEAD:]


def loss_of(outputs: Tensor, classes: Tensor, lips: Tensor) -> Tensor:
    """Wrong classes, wrong lips, and lips that tremble."""
    scores, guessed = outputs.split([OUTPUTS - LIP_OUTPUTS, LIP_OUTPUTS], 2)
    known = ~lips.isnan()
    errors = ((guessed - lips.nan_to_num()) ** 2 * known).sum((0, 1)) / (known.sum((0, 1)) + 1)
    wrong = functional.cross_entropy(scores.flatten(0, 1), classes.flatten(), label_smoothing=0.02)
    shut = SHUT_WEIGHT * functional.binary_cross_entropy(
        (scores.softmax(2) @ IS_SHUT).clamp(1e-5, 1 - 1e-5), IS_SHUT[classes]
    )
    return wrong + shut + errors @ LIP_WEIGHTS + STEADINESS * guessed.diff(2, 1).square().mean()


def train(batches: Batches, steps: int) -> Model:
    """Muon for the hidden layers, and AdamW for the rest."""
    model = Model()
    hidden = [layer.weight for layer in model.layers[:-1]]
    others = [model.layers[-1].weight, *(layer.bias for layer in model.layers)]
    optimisers = [
        torch.optim.Muon(hidden, 3e-3, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, 3e-3, weight_decay=0.05),
    ]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda n: min((n + 1) / 100, 1 - n / steps))
        for each in optimisers
    ]
    recent = 0.0
    for step in range(1, steps + 1):
        frames, classes, lips = batches.draw()
        loss = loss_of(model(frames), classes, lips)
        model.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for each in (*optimisers, *schedules):
            each.step()
        recent += loss.item() / 500
        if step % 500 == 0:
            print(f"step {step}: loss {recent:.3f}, {time.process_time():.0f} CPU s", flush=True)
            recent = 0.0
    return model


def save(model: Model, path: Path, credit: str) -> None:
    """Store the weights as bytes, with a scale for each unit."""
    weights = np.zeros((LAYERS, TAPS, WIDTH, WIDTH), np.float32)
    biases = np.zeros((LAYERS, WIDTH), np.float32)
    for number, layer in enumerate(model.layers):
        units = layer.out_features
        taps = layer.weight.detach().numpy().T.reshape(TAPS, -1, units)
        weights[number, :, : taps.shape[1], :units] = taps
        biases[number, :units] = layer.bias.detach().numpy()
    lips = np.arange(FRAMES_A_STEP * OUTPUTS).reshape(-1, OUTPUTS)[:, -LIP_OUTPUTS:]
    kept_first = np.argsort(np.isin(np.arange(WIDTH), lips[:, :2]), kind="stable")
    weights[-1], biases[-1] = weights[-1][..., kept_first], biases[-1][kept_first]
    scales = np.abs(weights).max(axis=(1, 2)) / 127 + 1e-12
    packed = np.round(weights / scales[:, None, None]).astype(np.int8)
    biases[0] -= MEAN_INPUT * scales[0] * packed[0].sum(axis=(0, 1))
    # One record, since the zip file of np.savez takes memory and time to open.
    fields = {"weights": packed, "scales": scales, "biases": biases, "origin": np.array(credit)}
    record = [(name, field.dtype, field.shape) for name, field in fields.items()]
    np.save(path, np.array(tuple(fields.values()), record))


def cached(cache: Path | None, name: str, make: Callable[[], T]) -> T:
    """Keep what is slow to make for the next run."""
    if cache is None:
        return make()
    file = cache / f"{name}.pickle"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(make()))
    made: T = pickle.loads(file.read_bytes())
    return made


def read_examples(folder: Path) -> list[tuple[str, Example]]:
    """Each clip that has sound, with its talker."""
    face = th.Face.load(lazy=True)
    heard = ((clip, clip.sound()) for clip in read_corpus(folder))
    return [(clip.talker, example(clip, sound, face)) for clip, sound in heard if sound]


def main() -> None:
    """Read the folders, train and save."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--credit", required=True, help="whose recordings they are")
    parser.add_argument("--steps", type=int, default=14_000)
    parser.add_argument("--hold-out", nargs="+", default=[], help="talkers to keep for tuning")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--out", type=Path, default=DATABASE / "voices/network.npy")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    examples, shares = [], []
    for folder, weight in map(weighted_folder, args.folders):
        name = "-".join(folder.parts[-2:])
        for talker, each in cached(args.cache, name, partial(read_examples, folder)):
            if talker not in args.hold_out:
                examples.append(each)
                shares.append(len(each.classes) * weight)
    batches = Batches(examples, shares, cached(args.cache, "noises", noise_spectra))
    save(train(batches, args.steps), args.out, args.credit)


if __name__ == "__main__":
    main()
