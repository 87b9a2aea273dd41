"""The one kind of cache that threads share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

V = TypeVar("V")


class Memo(Generic[V]):
    """The most recently used values, up to a total weight. The newest is kept however heavy it is."""

    def __init__(self, most: float, weigh: Callable[[V], float] = lambda _: 1) -> None:
        self._most, self._weigh = most, weigh
        self._values: dict[Hashable, V] = {}  # the least recently used first
        self._weight = 0.0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            if key in self._values:
                self._values[key] = self._values.pop(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: V) -> V:
        with self._lock:
            if key in self._values:
                self._weight -= self._weigh(self._values.pop(key))
            self._values[key] = value
            self._weight += self._weigh(value)
            while self._weight > self._most and len(self._values) > 1:
                self._weight -= self._weigh(self._values.pop(next(iter(self._values))))
        return value

    def recall(self, key: Hashable, make: Callable[[], V]) -> V:
        """`make` runs outside the lock, so no thread waits for another, and two may both make the value."""
        known = self.get(key)
        return self.put(key, make()) if known is None else known
