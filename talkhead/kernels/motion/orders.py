"""Taking orders: moods, states, looks and gestures."""

from talkhead.kernels.common import LONG_AGO, TICKS
from talkhead.kernels.dialect import Pointer, kernel, real, stage
from talkhead.kernels.fields import clear, push
from talkhead.kernels.motion import layout as at
from talkhead.kernels.motion.curves import seconds, smooth
from talkhead.kernels.motion.layout import Motion, Movement, Orders, Track, Wish
from talkhead.kernels.motion.prosody import add_gesture
from talkhead.pose_layout import ONE

FOCUS, LOOK_X, LOOK_Y = range(3)
"""The levels of the look's track."""
IDLE, LISTENING, THINKING, ASLEEP = range(len(at.STATES))
MOOD_COUNT, STATE_COUNT = len(at.MOODS), len(at.STATES)

# No step takes longer than the first, and they come no closer than the second, so a track has room.
_LONGEST_STEP, _SPACING = round(0.68 * TICKS), round(0.05 * TICKS)
_PER_ONE = 1 / ONE


@kernel
def start_orders(orders: Orders) -> None:
    """Give each track the level at which it starts."""
    for track in (orders.states, orders.moods, orders.look, orders.holding):
        push(track.steps).time = LONG_AGO


@kernel
def level(track: Track, which: int, now: int, length: float) -> float:
    """One of a track's levels, if each step takes `length` seconds."""
    steps, total, share = track.steps, 0.0, 1.0
    for number in range(steps.first, steps.end - 1):
        left = smooth(seconds(now - steps[number + 1].time) / length)
        total += (share - left) * steps[number].levels[which]
        share = left
    return total + share * steps[steps.end - 1].levels[which]


@kernel
def _next_levels(track: Track, time: int) -> Pointer:
    """Zeros, for the levels that it moves to from `time` on, or as soon after as it can."""
    steps = track.steps
    while steps.first + 1 < steps.end and steps[steps.first + 1].time < time - _LONGEST_STEP:
        steps.first += 1
    last = steps[steps.end - 1]
    begin = last.time if last.time >= time else max(time, last.time + _SPACING)
    step = last if begin == last.time else push(steps)
    clear(step)
    step.time = begin
    return step.levels


@kernel
def _show_mood(orders: Orders, movement: Movement, time: int) -> None:
    state = movement.states[orders.state]
    mood, amount = state.mood, state.amount
    if orders.directed.has_mood:
        mood, amount = orders.directed.mood, orders.directed.amount
    elif orders.ordered.mood:
        mood, amount = orders.ordered.mood, orders.ordered.amount
    _next_levels(orders.moods, time)[mood] = amount


@kernel
def _show_look(orders: Orders, time: int) -> None:
    wish = orders.directed if orders.directed.has_look else orders.ordered
    levels = _next_levels(orders.look, time)
    if wish.has_look:
        levels[FOCUS], levels[LOOK_X], levels[LOOK_Y] = 1.0, wish.x, wish.y


@kernel
def _take_state(orders: Orders, movement: Movement, state: int, time: int) -> None:
    if state != orders.state:
        orders.state = state
        _next_levels(orders.states, time)[state] = 1.0
        _show_mood(orders, movement, time)


@kernel
def is_valid(order: int, x: int, y: int) -> bool:
    """Whether a caller may give this order."""
    if order == at.EXPRESS:
        return 0 <= x < MOOD_COUNT and 0 <= y <= ONE
    if order == at.STATE:
        return 0 <= x < STATE_COUNT
    if order == at.LOOK:
        return -ONE <= x <= ONE and -ONE <= y <= ONE
    return 0 <= order <= at.WAKE


@stage
def obey(
    motion: Motion, movement: Movement, wish: Wish, order: int, x: int, y: int, time: int
) -> None:
    """Act on an order from `time` on. `wish` is the caller's or the speech's."""
    orders = motion.orders
    if order == at.EXPRESS:
        wish.has_mood, wish.mood, wish.amount = True, x, real(y) * _PER_ONE
        _show_mood(orders, movement, time)
    elif order == at.LOOK or order == at.LOOK_BACK:
        wish.has_look, wish.x, wish.y = order == at.LOOK, real(x) * _PER_ONE, real(y) * _PER_ONE
        _show_look(orders, time)
    elif order == at.STATE:
        _take_state(orders, movement, x, time)
    elif order == at.WAKE:
        _take_state(orders, movement, LISTENING if orders.state == LISTENING else IDLE, time)
    elif order == at.HOLD:
        _next_levels(orders.holding, time)[0] = 1.0 if x else 0.0
    elif order == at.RELEASE:
        if wish.has_mood or wish.has_look:
            clear(wish)
            _show_mood(orders, movement, time)
            _show_look(orders, time)
    else:
        add_gesture(motion.prosody, order, time)
