"""One page of a long list, found without sorting the rest."""

import numpy as np

from market.search.index import Numbers, Scores


class Order:
    """Ids by ascending keys, of which the first counts most and the last has no ties."""

    def __init__(self, ids: Numbers, *keys: Numbers | Scores) -> None:
        self._ids, self._keys = ids, keys

    def page(self, offset: int, limit: int) -> list[int]:
        start = max(offset, 0)
        if (limit := min(limit, len(self._ids) - start)) <= 0:
            return []
        ids, keys = self._ids, self._keys
        for at in range(len(keys)):
            # One place at a time, as only that has vector instructions.
            low, high = (np.partition(keys[at], n)[n] for n in (start, start + limit - 1))
            start -= int(np.count_nonzero(keys[at] < low))
            kept = np.flatnonzero((keys[at] >= low) & (keys[at] <= high))
            ids, keys = ids[kept], tuple(key[kept] for key in keys)
            if low != high:
                break
        return list(ids[np.lexsort(keys[::-1])[start : start + limit]].tolist())

    def place_of(self, pk: int) -> int | None:
        if not len(own := np.flatnonzero(self._ids == pk)):
            return None
        is_before = np.full(len(self._ids), False)
        for key in reversed(self._keys):
            is_before = (key < key[own[0]]) | (is_before & (key == key[own[0]]))
        return int(np.count_nonzero(is_before))
