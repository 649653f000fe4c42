from contextlib import closing

import pytest
from django.conf import settings

from chat.local.engine.backend import Engine
from chat.local.engine.kernels import compiled_kernels
from chat.local.engine.llama import Llama
from chat.local.weights.files import DEFAULT_MODEL, SHIPPED_ADAPTER, model_file
from tests.chat.local.asking import prime


@pytest.fixture(scope="package")
def model():
    return model_file(DEFAULT_MODEL, settings.PARLEY_MODEL_DIR, "Q8_0")


@pytest.fixture(scope="package")
def kernels():
    return compiled_kernels(settings.PARLEY_MODEL_DIR)


@pytest.fixture(scope="package")
def engine(model, kernels):
    """On one thread: several would wait for each other whenever another test has a core."""
    with closing(Engine(model, SHIPPED_ADAPTER, threads=1, kernels=kernels)) as made:
        prime(made)
        yield made


@pytest.fixture
def passes(monkeypatch):
    """Every batch that llama.cpp is given."""
    batches, read = [], Llama.read

    def recording(self, reads):
        batches.append(reads)
        return read(self, reads)

    monkeypatch.setattr(Llama, "read", recording)
    return batches
