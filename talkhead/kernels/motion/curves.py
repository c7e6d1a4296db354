"""The curves in time that motion is made of. Times are in seconds from now."""

from talkhead.kernels.common import TICKS
from talkhead.kernels.dialect import kernel, real
from talkhead.kernels.motion.layout import REACH, Key, Pull
from talkhead.kernels.records import Ring

# The mouth holds its shape through a pause shorter than this.
_BRIEF_PAUSE = round(0.12 * TICKS)
# A sound longer than twice this holds its shape through its middle.
_KEYFRAME_MORPH = 0.15
# The pull of a sound longer than twice this is level through its middle.
_NATURAL_MORPH = 0.06
# A sound this long arrives at its very shape.
_UNHURRIED = 0.8
_INSISTENCE = 0.06
_FIRM_LENGTH = 0.08
# A closure shows within this time of its sound, however slow the frames.
_CONTACT_SLACK = 0.039
_CONTACT_RAMP = 0.033
_SOUND_BLEND = 0.06
# A soft limit changes nothing below this share of itself.
_KNEE = 0.75
_FURTHEST = 2**31 - 1
_TICK = 1 / TICKS


@kernel
def smooth(x: float) -> float:
    """Ease from 0 to 1 as x goes from 0 to 1."""
    x = min(max(x, 0.0), 1.0)
    return x * x * (3.0 - 2.0 * x)


@kernel
def pulse(age: float, rise: float, stay: float, fall: float) -> float:
    """From 0 to 1 and back. All movement of the head is made of these, so that nothing jerks."""
    if not 0.0 < age < rise + stay + fall:
        return 0.0
    return smooth(age / rise) - smooth((age - rise - stay) / fall)


@kernel
def seconds(ticks: int) -> float:
    """A span of time, cut to about half an hour either way."""
    return real(min(max(ticks, -_FURTHEST), _FURTHEST)) * _TICK


@kernel
def timing(key: Key, now: int) -> tuple[float, float]:
    """When a key starts and ends."""
    return seconds(key.start - now), seconds(key.end - now)


@kernel
def _tail(start: float, end: float) -> float:
    """1 within a sound, and 0 from REACH away."""
    return 1.0 - smooth(max(start, -end) * (1.0 / REACH))


@kernel
def _from_middle(start: float, end: float) -> float:
    return max(0.5 * abs(start + end) - max(0.5 * (end - start) - _NATURAL_MORPH, 0.0), 0.0)


@kernel
def share_of_time(start: float, end: float) -> float:
    """1 within a sound, easing over its edges so that sounds in a row add up to 1."""
    return smooth(0.5 + end / _SOUND_BLEND) - smooth(0.5 + start / _SOUND_BLEND)


@kernel
def haste(start: float, end: float) -> float:
    """1 for a sound that takes no time, and 0 for one that is held."""
    return max(1.0 - (end - start) * (1.0 / _UNHURRIED), 0.0)


@kernel
def insistence(start: float, end: float) -> float:
    """1 in the middle of a sound, and 0 soon after. It is less for a flap, which would jerk."""
    peak = min((end - start) * (1.0 / _FIRM_LENGTH), 1.0)
    return peak * (1.0 - smooth(_from_middle(start, end) * (1.0 / _INSISTENCE)))


@kernel
def dominance(pull: Pull, start: float, end: float) -> float:
    """How hard a sound pulls on one channel (after Cohen and Massaro)."""
    spread = pull.onset if start + end > 2.0 * pull.lead else pull.decay
    distance = _from_middle(start - pull.lead, end - pull.lead) / spread
    fall = 1.0 / (1.0 + distance * distance)
    return pull.strength * fall * fall * _tail(start, end)


@kernel
def _morph(first: Key, second: Key, now: int) -> float:
    """How far the morph from the centre of one key to that of the next has come."""
    start, end = timing(first, now)
    leave = end - min(0.5 * (end - start), _KEYFRAME_MORPH)
    start, end = timing(second, now)
    arrive = start + min(0.5 * (end - start), _KEYFRAME_MORPH)
    return smooth(-leave / max(arrive - leave, _TICK))


@kernel
def keyframe_weight(keys: Ring[Key], number: int, now: int) -> float:
    """A key's share when only neighbouring keys are blended."""
    before, key, after = keys[number - 1], keys[number], keys[number + 1]
    start, end = timing(key, now)
    if number > 0 and key.start - before.end < _BRIEF_PAUSE:
        rise = _morph(before, key, now)
    else:
        rise = _tail(start, 0.0)
    if number + 1 < keys.end and after.start - key.end < _BRIEF_PAUSE:
        return rise * (1.0 - _morph(key, after, now))
    return rise * _tail(0.0, end)


@kernel
def contact(start: float, end: float, hold: float, keyframe: bool) -> float:
    """How firmly a sound's contact is forced. It is 1 for at least `hold`, so a frame shows it."""
    length = end - start
    if keyframe:
        close = part = start + 0.5 * length
    else:
        close, part = start + min(0.2 * length, 0.03), end - min(0.55 * length, 0.06)
    if part - close < hold:
        part = min(max(0.5 * (close + part + hold), start), end)
        close = max(part - hold, start - _CONTACT_SLACK)
        part = close + hold
    return 1.0 - smooth(max(close, -part) * (1.0 / _CONTACT_RAMP))


@kernel
def soft_limit(value: float, limit: float) -> float:
    """Leave a small value exactly as it is, and bend a large one toward the limit."""
    excess = abs(value) - _KNEE * limit
    if excess <= 0.0:
        return value
    room = (1.0 - _KNEE) * limit
    limited = _KNEE * limit + room * excess / (room + excess)
    return limited if value > 0.0 else -limited
