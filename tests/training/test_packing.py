import random

import pytest

from training.packing import Example, pack


@pytest.mark.parametrize("count", [1, 14, 15, 60])
def test_each_target_is_predicted_from_its_own_example_and_nothing_else(count):
    chance = random.Random(count)

    def tokens():
        return chance.choices((1, 2, 3), k=chance.randint(1, 6))

    examples = [Example(tokens(), tokens()) for _ in range(count)]
    packs = pack(examples)
    contexts = [e.question + e.answer[:n] for e in examples for n in range(len(e.answer))]
    for output, context in zip(packs.outputs, contexts, strict=True):
        row, node = divmod(output, packs.tokens.shape[1])
        seen = packs.sees[row, node]
        assert packs.tokens[row, seen].tolist() == context
        assert packs.depths[row, seen].tolist() == list(range(len(context)))
    assert packs.targets == [token for example in examples for token in example.answer]
    assert packs.lengths == [len(example.answer) for example in examples]


def test_a_common_beginning_is_read_once():
    packs = pack([Example([1, 2, 3], [9]), Example([1, 2, 4], [9])])
    assert packs.tokens.tolist() == [[1, 2, 3, 4]]
