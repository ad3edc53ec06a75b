"""A long list, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Query

T = TypeVar("T")
PageNumber = Annotated[int, Query(alias="page", ge=1)]


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    total: int
    number: int
    last: int


def paged(items: Sequence[T], number: int, size: int) -> Paged[T]:
    """A number past the end gives the last page, as the list may have shrunk since the link was made."""
    last = max(1, -(-len(items) // size))
    number = min(number, last)
    return Paged(items[(number - 1) * size : number * size], len(items), number, last)
