import threading
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import talkhead as th
from talkhead.benchmark.trial import sample_speech
from talkhead.outputs.displays import display
from talkhead.outputs.displays.screen import ROTATIONS, Screen
from talkhead.testing import FakeClock

sizes = st.tuples(st.integers(1, 70), st.integers(1, 70))


def blank(width, height):
    return np.full((height, width, 3), 7, np.uint8)


@given(st.lists(sizes, min_size=1, max_size=3), st.sampled_from(ROTATIONS))
def test_any_frames_are_shown_and_what_changed_is_named(scribbles, laid_out, faces, rotate):
    screen = Screen(blank(83, 70), rotate)
    copy = screen.memory.copy()
    for seed, size in enumerate(faces):
        for frame in scribbles(size, seed=seed):
            for rect in screen.changed() if screen.show(frame) else ():
                copy[rect.slices] = screen.memory[rect.slices]
            assert np.array_equal(copy, laid_out(frame.pixels, (83, 70), rotate))


@pytest.mark.parametrize("rotate", ROTATIONS)
def test_skipped_frames_copies_that_are_drawn_on_and_other_heads_show_rightly(laid_out, rotate):
    faces = th.Face.load("default", (101, 139)), th.Face.load("toon", (90, 75), zoom="face")
    first, second = (th.animate(sample_speech(), face, copy=n == 1) for n, face in enumerate(faces))
    screen = Screen(blank(150, 141), rotate)
    for source, skip, scribble in (first, 0, 0), (first, 9, 0), (second, 3, 0), (second, 0, 1):
        for frame in islice(source, skip, skip + 3):
            if scribble:
                frame.pixels[5:9, 3:50] = 255
            screen.show(frame)
            assert np.array_equal(screen.memory, laid_out(frame.pixels, (150, 141), rotate))
    screen.show(frame := next(first))
    assert np.array_equal(screen.memory, laid_out(frame.pixels, (150, 141), rotate))


@pytest.mark.parametrize(("threads", "rotate"), [(2, 0), (3, 90), (4, 270)])
def test_threads_paint_the_same_pixels_and_end_with_their_screen(laid_out, threads, rotate):
    before = set(threading.enumerate())
    screen = Screen(blank(700, 700), rotate, threads=threads)
    copy = screen.memory.copy()
    for frame in islice(th.animate(sample_speech(), th.Face.load(size=(560, 700)), copy=False), 12):
        for rect in screen.changed() if screen.show(frame) else ():
            copy[rect.slices] = screen.memory[rect.slices]
        assert np.array_equal(copy, laid_out(frame.pixels, (700, 700), rotate))
    painters = set(threading.enumerate()) - before
    assert len(painters) == threads - 1
    del screen
    for painter in painters:
        painter.join(10)
        assert not painter.is_alive()


def test_a_small_screen_starts_no_thread_by_itself():
    before = set(threading.enumerate())
    screen = Screen(blank(800, 480), threads=None)
    assert screen.show(th.Head(th.Face.load(size=(96, 120))).frame(copy=False))
    assert set(threading.enumerate()) <= before


def test_a_still_face_writes_nothing_but_what_it_mends():
    frame = th.Head(th.Face.load(size=(96, 120)), idle=False).frame(copy=False)
    screen = Screen(blank(130, 140))
    assert screen.show(frame) and not screen.show(frame)
    right = screen.memory.copy()
    screen = Screen(screen.memory, repair=20)
    screen.show(frame)
    screen.memory[:] = 200
    for _ in range(20):
        screen.show(frame)
    assert np.array_equal(screen.memory, right)


def test_a_large_frame_is_shrunk_and_not_stretched(scribbles):
    frame, screen = next(scribbles((200, 400))), Screen(blank(60, 40))
    frame.pixels[:] = 200
    screen.show(frame)
    assert (screen.memory[:, 20:40] == 200).all()
    assert not screen.memory[:, :20].any() and not screen.memory[:, 40:].any()


@pytest.mark.parametrize("rotate", [1, 45, -90, "90", float("nan")])
def test_only_quarter_turns_are_taken(rotate):
    with pytest.raises(th.TalkheadError, match="rotate"):
        Screen(blank(8, 8), rotate)


@pytest.mark.parametrize(("seconds", "least", "most"), [(0.002, 0.95, 1), (0.06, 0.03, 0.3)])
def test_a_slow_screen_sheds_the_head_s_motion_and_keeps_the_lips(
    monkeypatch, seconds, least, most
):
    clock, poses = FakeClock(), []
    monkeypatch.setattr(display, "perf_counter", clock)

    class Slow(th.Display):
        screen = Screen(blank(160, 200))

        def send(self):
            painted = sum(np.prod(rect.size) for rect in self.screen.changed())
            clock.advance(seconds * painted / (160 * 200))

    head, slow = th.Head(th.Face.load(size=(160, 200)), clock=clock), Slow()
    head.say(sample_speech(4))
    while head.speaking:
        start, frame = clock(), head.frame(copy=False, holding=slow.holding)
        slow.show(frame)
        poses.append(frame.pose)
        clock.advance(max(start + 1 / 30 - clock(), 0))
    assert least < np.diff([pose.head for pose in poses], axis=0).any(axis=1).mean() <= most
    assert np.diff([pose.anchors for pose in poses], axis=0).any(axis=(1, 2)).mean() > 0.9
