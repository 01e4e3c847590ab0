"""Checks a value against a type annotation, all the way down through tuples and named tuples."""

from collections.abc import Callable
from functools import cache
from operator import call
from types import UnionType
from typing import Any, Literal, TypeAlias, Union, get_args, get_origin, get_type_hints

Check: TypeAlias = Callable[[Any], bool]


@cache
def check_for(annotation: Any) -> Check:
    """The annotation is read once, so each use of the check is cheap. A bool does not pass for an int."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return parts.__contains__
    if origin in (Union, UnionType):
        first, others = check_for(parts[0]), check_for(Union[parts[1:]])  # noqa: UP007 - built at run time
        return lambda value: first(value) or others(value)
    if origin is tuple and parts[-1] is ...:
        item = check_for(parts[0])
        return lambda value: type(value) is tuple and all(map(item, value))
    if origin is tuple:
        return _check_each(tuple, [check_for(part) for part in parts])
    if hasattr(annotation, "_fields"):
        return _check_each(annotation, [check_for(hint) for hint in get_type_hints(annotation).values()])
    if not isinstance(annotation, type) or origin:
        raise NotImplementedError(f"There is no check for {annotation}")
    kinds = (float, int) if annotation is float else (annotation,)
    return lambda value: type(value) in kinds


def _check_each(kind: type[tuple[Any, ...]], checks: list[Check]) -> Check:
    return lambda value: type(value) is kind and len(value) == len(checks) and all(map(call, checks, value))
