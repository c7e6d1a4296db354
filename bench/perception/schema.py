"""Checking what YAML or JSON holds against the dataclasses that describe it."""

from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from math import isfinite
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from talkhead import TalkheadError

T = TypeVar("T")

_NAMES = {
    str: "text (try quotes)",
    float: "a number",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a map of names to values",
}
_hints = cache(get_type_hints)


class Extensible:
    """A dataclass whose data may hold other fields too, which are ignored."""


def require(condition: object, problem: str) -> None:
    """Refuse the job with a message, unless the condition holds."""
    if not condition:
        raise TalkheadError(problem)


def build(kind: type[T], value: object, where: str) -> T:
    """Make a dataclass from plain data. A message starts with `where`, then the field's path."""
    built: T = _build(kind, value, where)
    return built


def _build(kind: Any, value: Any, where: str) -> Any:
    outer, inner = get_origin(kind) or kind, get_args(kind)
    if outer is UnionType:
        return None if value is None and NoneType in inner else _build(inner[0], value, where)
    if outer is Literal:
        require(value in inner, f"{where}: must be one of {', '.join(inner)}.")
        return value
    if is_dataclass(outer):
        return _build_dataclass(kind, value, where)
    if outer is int and isinstance(value, float) and value.is_integer():
        return int(value)
    _check_type(outer, value, where)
    if outer is list:
        return [_build(inner[0], item, f"{where} {n}") for n, item in enumerate(value, 1)]
    if outer is dict:
        return {
            _build(inner[0], name, f"{where}: {name}"): _build(inner[1], item, f"{where}: {name}")
            for name, item in value.items()
        }
    return value


def _build_dataclass(kind: Any, value: Any, where: str) -> Any:
    _check_type(dict, value, where)
    hints = _hints(kind)
    if issubclass(kind, Extensible):
        value = {name: item for name, item in value.items() if name in hints}
    for name in value:
        require(name in hints, f"{where}: {name} is not one of its fields: {', '.join(hints)}.")
    for field in fields(kind):
        is_optional = field.default is not MISSING or field.default_factory is not MISSING
        require(is_optional or field.name in value, f"{where}: {field.name} is missing.")
    parts = {name: _build(hints[name], item, f"{where}: {name}") for name, item in value.items()}
    try:
        return kind(**parts)
    except TalkheadError as error:
        raise TalkheadError(f"{where}: {error}") from error


def _check_type(kind: type, value: Any, where: str) -> None:
    fits = isfinite(value) if type(value) is float else True
    allowed = (int, float) if kind is float else (kind,)
    require(fits and type(value) in allowed, f"{where}: must be {_NAMES[kind]}.")
