"""Results: the command line's JSON, whose members are also typed attributes."""

import functools
import types
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self, get_args, get_origin, get_type_hints


class Record(dict[str, Any]):
    """A dict whose members are also attributes. A subclass declares them, and nothing more."""

    _forms: dict[str, str]  # The same result as CSV and the like.

    @classmethod
    def from_json(cls, members: dict[str, Any]) -> Self:
        """From what `json.loads` makes of the command line's output."""
        record = cls(members)
        for name, convert in _converters(cls).items():
            if members.get(name) is not None:
                record[name] = convert(members[name])
        return record

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self]

    # Hidden, so that a type checker reports a misspelt member.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in self:
                raise AttributeError(f"this {type(self).__name__} has no {name!r}; it has {', '.join(self)}")
            return self[name]


@functools.cache
def _converters(kind: type) -> dict[str, Callable[[Any], Any]]:
    return {name: convert for name, hint in get_type_hints(kind).items() if (convert := _converter(hint))}


def _converter(hint: Any) -> Callable[[Any], Any] | None:
    """None for a type that holds no record."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is None:
        return hint.from_json if isinstance(hint, type) and issubclass(hint, Record) else None
    if origin is types.UnionType:
        return _converter(inner[0])
    if origin is list and (of_item := _converter(inner[0])):
        return lambda items: [of_item(item) for item in items]
    if origin is dict and (of_value := _converter(inner[1])):
        return lambda members: {name: of_value(value) for name, value in members.items()}
    return None
