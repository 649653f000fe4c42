import numpy as np

from market.search.order import Order


def test_any_page_and_place_is_that_of_a_whole_sort():
    chance = np.random.default_rng(1)
    for size in chance.integers(0, 40, 60):
        ids = chance.permutation(size)
        keys = (chance.integers(0, 3, size), chance.integers(0, 5, size) / 2, -ids)
        whole, order = ids[np.lexsort(keys[::-1])].tolist(), Order(ids, *keys)
        for offset, limit in chance.integers(0, size + 3, (8, 2)).tolist():
            assert order.page(offset, limit) == whole[offset : offset + limit]
        assert [order.place_of(pk) for pk in (*whole, 99)] == [*range(size), None]
