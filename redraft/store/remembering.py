"""What a process keeps of the records that it has read lately."""

import time
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

# The steps of a round follow each other more closely than this. Time bounds the memory, whatever the sizes.
_SECONDS = 60
_MOST = 4096


class Remembered:
    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, tuple[float, Any]] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        return self._kept.get(key, (0, None))[1]

    def keep(self, key: Hashable, value: object) -> None:
        kept, now = self._kept, time.monotonic()
        kept[key] = now, value
        kept.move_to_end(key)
        while len(kept) > _MOST or next(iter(kept.values()))[0] < now - _SECONDS:
            kept.popitem(last=False)
