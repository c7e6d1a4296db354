"""The engine's entry points, which Python and C both call. talkhead.h is their manual.

    say, hear, order  ->  a script  ->  advance  ->  a pose  ->  draw  ->  a canvas  ->  paint

Times are in ticks, on any clock. An entry point gives a negative number if it refuses.
"""

from talkhead.kernels import layout as at
from talkhead.kernels.common import LONG_AGO, Box, Ticks
from talkhead.kernels.dialect import entry, kernel
from talkhead.kernels.fields import address, clear, copy, nothing
from talkhead.kernels.intake import finish_hearing, keep_up, read_on, take_sound
from talkhead.kernels.layout import Face, Head, Speech
from talkhead.kernels.listen.layout import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE
from talkhead.kernels.motion.layout import EXPRESS, HORIZON, LATEST, RELEASE
from talkhead.kernels.motion.life import find_stir, pose_head_and_eyes
from talkhead.kernels.motion.lips import ease_changes, pose_mouth
from talkhead.kernels.motion.orders import is_valid, obey, start_orders
from talkhead.kernels.motion.prosody import drop_beats, forget_beats, start_prosody
from talkhead.kernels.motion.script import empty_script, take_profile
from talkhead.kernels.paint.layout import COLOURS, PAINTER_SIZE, RGBA, Screen
from talkhead.kernels.paint.tiles import fits_screen, fits_tile, paint_band, paint_next_tile
from talkhead.kernels.picture import count_painters, draw_pose
from talkhead.kernels.records import Array, Byte, Int, Short, Unsigned
from talkhead.kernels.seals import check, is_open, is_placed
from talkhead.pose_layout import ONE


@entry
def ram_needed(face: Face, face_size: Unsigned, painters: Int) -> Int:
    """The bytes of a head for this face, which so many threads can paint at once."""
    if not 1 <= painters <= at.MOST_PAINTERS:
        return at.BAD_ARGUMENT
    fault = check(face.seal, face_size, at.FACE)
    return fault or face.head_size + painters * PAINTER_SIZE


@entry
def open(head: Head, size: Unsigned, face: Face, face_size: Unsigned) -> Int:
    """Make a head of `size` bytes of memory, at rest."""
    fault = check(face.seal, face_size, at.FACE)
    if fault:
        return fault
    if not is_placed(address(head)):
        return at.BAD_ARGUMENT
    if size < face.head_size + PAINTER_SIZE:
        return at.TOO_LITTLE_RAM
    clear(head)
    head.face, head.painters = face, count_painters(face, size)
    head.width, head.height = face.scene.width, face.scene.height
    head.now = head.heard_until = LONG_AGO
    copy(head.manner, face.manner)
    copy(head.picture, face.picture)
    copy(head.easel, face.easel)
    empty_script(head.motion.script)
    start_prosody(head.motion.prosody)
    start_orders(head.motion.orders)
    head.opened = at.HEAD + address(head)
    order(head, EXPRESS, face.mood, ONE)
    advance(head, LONG_AGO)
    return at.OK


@entry
def say(head: Head, speech: Speech, size: Unsigned, start: Ticks) -> Int:
    """Say a speech from `start` on, after all that came before. WAIT while that is being read."""
    if not is_open(head):
        return at.NOT_OPEN
    if not -LATEST <= start <= LATEST:
        return at.BAD_ARGUMENT
    if head.reading.is_busy:
        return at.WAIT
    fault = check(speech.seal, size, at.SPEECH)
    if fault:
        return fault
    reading, script = head.reading, head.motion.script
    if not take_profile(script, speech.style, head.now):
        return at.WAIT
    clear(reading)
    reading.is_busy, reading.speech, reading.start, reading.said_at = True, speech, start, head.now
    script.said_until, script.heard_look = max(script.said_until, start + speech.duration), 0
    read_on(head)
    head.motion.has_changed = True
    return at.OK


@entry
def hear(head: Head, samples: Array[Short], count: Int, sample_rate: Int, plays_at: Ticks) -> Int:
    """Listen to sound that plays from a time on, and give how many samples there was room for."""
    if not is_open(head):
        return at.NOT_OPEN
    head.motion.has_changed = True
    if count == 0:
        finish_hearing(head)
        return 0
    is_sound = count > 0 and address(samples) != 0 and address(samples) % 2 == 0
    is_timed = MIN_SAMPLE_RATE <= sample_rate <= MAX_SAMPLE_RATE and -LATEST <= plays_at <= LATEST
    if not (is_sound and is_timed):
        return at.BAD_ARGUMENT
    if head.now == LONG_AGO:
        advance(head, plays_at - HORIZON // 3)
    if not take_profile(head.motion.script, head.face.style, head.now):
        return 0
    head.motion.has_changed = True
    return take_sound(head, samples, count, sample_rate, plays_at)


@entry
def stop(head: Head) -> Int:
    """Drop all speech and sound, and ease to rest."""
    if not is_open(head):
        return at.NOT_OPEN
    motion = head.motion
    head.reading.is_busy = head.ear.sample_rate = 0
    head.heard_until = LONG_AGO
    head.cues.first, head.marks.first = head.cues.end, head.marks.end
    empty_script(motion.script)
    drop_beats(motion.prosody, head.now)
    obey(motion, head.face.movement, motion.orders.directed, RELEASE, 0, 0, head.now)
    motion.has_changed = True
    return at.OK


@entry
def order(head: Head, order: Int, x: Int, y: Int) -> Int:
    """Take up an expression, a state, a look or a gesture, from the last instant on."""
    if not is_open(head):
        return at.NOT_OPEN
    if not is_valid(order, x, y):
        return at.BAD_ARGUMENT
    obey(head.motion, head.face.movement, head.motion.orders.ordered, order, x, y, head.now)
    return at.OK


@entry
def advance(head: Head, now: Ticks) -> Int:
    """Work out `head.pose` for an instant. Gives 1 until all speech and sound have ended."""
    if not is_open(head):
        return at.NOT_OPEN
    motion, movement, manner = head.motion, head.face.movement, head.manner
    if motion.has_changed:
        ease_changes(motion, movement, manner, head.now)
    now = max(head.now, min(now, LATEST))
    head.now = now
    forget_beats(motion.prosody, now)
    read_on(head)
    keep_up(head)
    find_stir(motion.stir, motion, manner, now)
    pose_mouth(head.pose, motion, movement, manner, now)
    pose_head_and_eyes(head.pose, motion, movement, manner, now)
    return int(now < max(motion.script.said_until, head.heard_until))


@entry
def next_mark(head: Head) -> Array[Byte]:
    """The name of the next mark that has fallen due, or nothing."""
    if not is_open(head) or head.marks.first == head.marks.end:
        return nothing()  # type: ignore[no-any-return]
    head.marks.first += 1
    return head.marks[head.marks.first - 1].name


@entry
def draw(head: Head) -> Int:
    """Bring the head's own canvas to its pose, and note what that changes."""
    return draw_pose(head) if is_open(head) else at.NOT_OPEN


@kernel
def _has_format(head: Head, screen: Screen) -> bool:
    """Only a face with a transparent background has an alpha."""
    scene = head.face.scene
    return screen.format != RGBA or (scene.planes > COLOURS and not scene.has_backdrop)


@entry
def paint(head: Head, screen: Screen, pixels: Array[Byte], size: Unsigned) -> Int:
    """Paint what a screen has not seen of the last `draw`, and give the number of tiles."""
    if not is_open(head):
        return at.NOT_OPEN
    fits = fits_screen(head.face.scene, screen, pixels, size) and screen.band < head.painters
    if not (fits and _has_format(head, screen)):
        return at.BAD_ARGUMENT
    return paint_band(head.face.scene, head.picture, screen, pixels) if head.picture.version else 0


@entry
def next_tile(head: Head, screen: Screen, pixels: Array[Byte], size: Unsigned, box: Box) -> Int:
    """Paint just one such tile, alone in `pixels`, and say where it goes. 0 when none is left."""
    if not is_open(head):
        return at.NOT_OPEN
    if not (fits_tile(screen, pixels, size, box) and _has_format(head, screen)):
        return at.BAD_ARGUMENT
    if not head.picture.version:
        return 0
    return paint_next_tile(head.face.scene, head.picture, screen, pixels, box)
