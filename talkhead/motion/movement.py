"""Baking how a face moves: its anchors, the fitted tables, and its expressions and states."""

from collections.abc import Mapping, Sequence
from ctypes import sizeof
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talkhead.data import load_table
from talkhead.errors import TalkheadError, check_range
from talkhead.kernels import layout
from talkhead.kernels.blocks import Block, fill, seal
from talkhead.kernels.motion import layout as at
from talkhead.motion.pose import Articulation
from talkhead.pose_layout import (
    ANCHORS,
    CHIN_Y,
    COORDINATE_COUNT,
    EYE_LAYERS,
    HEAD,
    LEFT_X,
    LOWER_Y,
    RIGHT_X,
    SHAPE_COUNT,
    SHAPES,
    UPPER_Y,
)

Floats = NDArray[np.float64]

MAX_IDLE = MAX_SWAY = 2.0
PULL_FIELDS = STRENGTH, ONSET, DECAY, LEAD, HASTE, FIRMNESS = range(6)
"""The columns of a dominance table."""

# At slow frame rates, a closure that lasted a whole frame would swallow the vowels around it.
_LONGEST_CLOSURE = 0.1
# Frame times are rounded, and a live loop's are a little uneven.
_CLOSURE_MARGIN = 0.001
_CLOSURES = slice(SHAPES.index("p1"), SHAPES.index("p2") + 1)
_EXTREMES = [SHAPES.index(name) for name in ("sil", "a", "i1", "u")]


def manner_of(interval: float, idle: float, sway: float | None, seed: int) -> at.Manner:
    """Check how lively a head is to be, whose frames are `interval` seconds apart."""
    if not isinstance(seed, int | np.integer):
        raise TalkheadError(f"seed must be a whole number, not {type(seed).__name__}.")
    idle = check_range("idle", idle, 0, MAX_IDLE)
    sway = idle if sway is None else check_range("sway", sway, 0, MAX_SWAY)
    closure = min(check_range("The frame interval", interval, 0, 60), _LONGEST_CLOSURE)
    return at.Manner(int(seed) % (1 << 64), idle, sway, closure + _CLOSURE_MARGIN)


@cache
def fitted_dominance() -> Floats:
    """GROUPS x CHANNELS x PULL_FIELDS, from viseme_db/motion.yaml."""
    rows = _numbers(load_table("motion.yaml")["dominance"], at.GROUPS)
    return rows.reshape(len(at.GROUPS), at.CHANNEL_COUNT, -1)


def set_movement(
    movement: at.Movement, articulation: Articulation, dominance: Floats | None = None
) -> None:
    """Fill in the record. The tables give lengths as shares of a face's own range of movement."""
    anchors = np.array(articulation.anchors, np.float64)
    # A tracked face may leave a slit between closed lips.
    lips = anchors[_CLOSURES, :2]
    lips[:, 0] = lips[:, 1] = (lips[:, 0] + lips[:, 1]) / 2
    anchors = anchors.reshape(SHAPE_COUNT, COORDINATE_COUNT)
    fill(movement.anchors, anchors)
    fill(movement.gaze_reach, articulation.gaze_reach)
    movement.stretch_limit = articulation.stretch_limit

    rest, wide_open, spread, rounded = _channels(anchors[_EXTREMES])
    ranges = np.abs(wide_open - rest)
    ranges[at.WIDTH] = abs(spread - rounded)[at.WIDTH]
    pulls = np.array(fitted_dominance() if dominance is None else dominance)
    pulls[..., HASTE] *= ranges
    fill(movement.pulls, pulls)
    mean, yielding, gain = _numbers(load_table("hearing.yaml"), at.CHANNELS).T
    fill(movement.hearing, np.column_stack([rest + mean * ranges, yielding, gain * ranges]))

    table = load_table("expressions.yaml")
    for number, name in enumerate(at.MOODS[1:], 1):
        _set_mood(movement.moods[number], table["expressions"][name], anchors)
    for number, name in enumerate(at.STATES[1:], 1):
        state, row = movement.states[number], table["states"][name]
        _set_stance(state.stance, row)
        ((mood, state.amount),) = row.get("expression", {"neutral": 0}).items()
        state.mood = at.MOODS.index(mood)


def bare_face(
    articulation: Articulation | None = None, dominance: Floats | None = None
) -> Block[layout.Face]:
    """A face that moves, and has nothing to draw."""
    block, still = Block(layout.Face), Articulation(np.zeros((SHAPE_COUNT, len(ANCHORS), 2)), 1)
    set_movement(block.header.movement, articulation or still, dominance)
    block.header.head_size = sizeof(layout.Head)
    block.allocate()
    seal(block.memory, layout.FACE, block.size)
    return block


def _numbers(rows: Mapping[str, str], names: Sequence[str]) -> Floats:
    return np.array([rows[name].replace("|", " ").split() for name in names], float)


def _channels(anchors: Floats) -> Floats:
    """Opening, width and jaw, for each row of anchors."""
    at = anchors.T
    return np.array([at[UPPER_Y] - at[LOWER_Y], at[RIGHT_X] - at[LEFT_X], -at[CHIN_Y]]).T


def _set_stance(stance: at.Stance, row: Mapping[str, Any]) -> None:
    fill(stance.head, [row.get("head", {}).get(part, 0) for part in HEAD])
    fill(stance.eyes, [row.get("eyes", {}).get(layer, 0) for layer in EYE_LAYERS])
    stance.gaze_x, stance.gaze_y = row.get("gaze", (0, 0))
    stance.focus, stance.calm = row.get("focus", 0), row.get("calm", 0)


def _set_mood(mood: at.Mood, row: Mapping[str, Any], anchors: Floats) -> None:
    _set_stance(mood.stance, row)
    ((shape, mood.share),) = row["mouth"].items()
    mood.shape = SHAPES.index(shape)
    moves = {"upper": row["lips"], "lower": row["lips"], **row["corners"]}
    in_speech = np.ravel([moves.get(anchor, (0, 0)) for anchor in ANCHORS])
    own = mood.share * (anchors[mood.shape] - anchors[0])
    fill(mood.in_speech, in_speech)
    # A face with no picture of its own for the mood shows it at rest as in speech.
    fill(mood.at_rest, own if own.any() else in_speech)
