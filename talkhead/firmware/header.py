"""Writing talkhead.h. Its structs, enums and numbers come from the engine's own declarations."""

import ast
import ctypes
import inspect
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from string import Template
from textwrap import fill
from typing import Any

import numpy as np

from talkhead import __version__, pose_layout
from talkhead.kernels import common, layout
from talkhead.kernels.motion import layout as motion
from talkhead.kernels.paint import layout as paint
from talkhead.rect import round_up

STACK = 4096
"""The most bytes that any entry point takes."""

_ENUMS: dict[str, tuple[str, Iterable[str]]] = {
    "shapes": ("SHAPE_", pose_layout.SHAPES),
    "anchors": ("", [f"{anchor}_{axis}" for anchor in pose_layout.ANCHORS for axis in "xy"]),
    "eyes": ("EYES_", pose_layout.EYE_LAYERS),
    "head": ("HEAD_", pose_layout.HEAD),
    "orders": ("", motion.ORDERS),
    "expressions": ("EXPRESSION_", motion.MOODS),
    "states": ("STATE_", motion.STATES),
    "formats": ("", paint.FORMATS),
}


def ram_of(face: layout.Face) -> int:
    """The bytes of a head with one painter."""
    return round_up(face.head_size + paint.PAINTER_SIZE, layout.ALIGNMENT)


def header(face: layout.Face, target: str, fps: float, sample_rate: int) -> str:
    """The header of a kit."""
    head: Any = layout.Head
    return Template(Path(__file__).with_name("talkhead.h.in").read_text()).substitute(
        vars(pose_layout) | vars(common) | vars(motion) | vars(paint) | vars(layout),
        **{name: _enum(*values) for name, values in _ENUMS.items()},
        **{kind.__name__: _struct(kind) for kind in (common.Pose, common.Box, paint.Screen)},
        version=__version__,
        target=target,
        width=face.scene.width,
        height=face.scene.height,
        ram=ram_of(face),
        fps=f"{fps:g}",
        sample_rate=sample_rate,
        stack=STACK // 1024,
        horizon=motion.HORIZON / common.TICKS,
        marks=len(head().marks.items),
        public_size=head.face.offset,
    )


def _enum(prefix: str, names: Iterable[str]) -> str:
    listed = ", ".join(f"TH_{prefix}{name.upper()}" for name in names)
    return fill(listed, 97, initial_indent="enum { ", subsequent_indent=" " * 7) + " };"


def _struct(record: Any) -> str:
    name, (source,) = _c_name(record), ast.parse(inspect.getsource(record)).body
    notes = {
        ast.unparse(field.target): ast.literal_eval(note.value)
        for field, note in pairwise(ast.iter_child_nodes(source))
        if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr)
    }
    lines = [_comment(record.__doc__, ""), f"typedef struct {name} {{"]
    for field, kind in record._fields_:
        lines += [_comment(notes[field], " " * 4)] if field in notes else []
        is_array = issubclass(kind, ctypes.Array)
        item, length = (kind._type_, f"[{kind._length_}]") if is_array else (kind, "")
        lines.append(f"    {_c_name(item)} {field}{length};")
    return "\n".join([*lines, f"}} {name};", f"TH_ASSERT_SIZE({name}, {ctypes.sizeof(record)});"])


def _c_name(kind: Any) -> str:
    is_record = issubclass(kind, ctypes.Structure)
    return f"th_{kind.__name__.lower()}" if is_record else f"{np.dtype(kind).name}_t"


def _comment(text: str, indent: str) -> str:
    words = " ".join(text.split())
    return fill(f"/* {words} */", 100, initial_indent=indent, subsequent_indent=f"{indent} * ")
