import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file

from chat.local.backend import BackendError
from chat.local.weights.conversion import read_tensors


@pytest.mark.parametrize("kind", [ml_dtypes.bfloat16, np.float16, np.float32])
def test_weights_are_read_as_32_bit_floats(tmp_path, kind):
    save_file({"w": np.array([[1.5, -2], [0.25, 96]], kind)}, tmp_path / "model.safetensors")
    ((name, tensor),) = read_tensors(tmp_path)
    assert (name, tensor.dtype, tensor.tolist()) == ("w", np.float32, [[1.5, -2], [0.25, 96]])


def test_quantised_weights_are_refused(tmp_path):
    save_file({"w": np.ones(4, np.int8)}, tmp_path / "model.safetensors")
    with pytest.raises(BackendError, match="I8 weights cannot be converted"):
        list(read_tensors(tmp_path))
