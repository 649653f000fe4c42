"""The few calls into llama.cpp that the engine needs. Not thread-safe, but for the vocabulary."""

import ctypes
import mmap
import os
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import llama_cpp
import numpy as np
import psutil
from numpy.typing import NDArray

from chat.local.backend import BackendError
from chat.local.engine.cores import idle_cores, usable_cores, wait_for_cores
from chat.local.engine.kernels import Kernels

Logits = NDArray[np.float32]
BATCH = 128
MAX_OUTPUTS = 32
_LOG_ERROR_LEVELS = (3, 4)

# The binding's own annotations do not admit ctypes arrays or null results.
c: Any = llama_cpp
_complaints: deque[str] = deque(maxlen=3)


def _log(level: int, text: bytes, _: object) -> None:
    if level in _LOG_ERROR_LEVELS:
        _complaints.append(text.decode(errors="replace").strip())


_log_callback = c.llama_log_callback(_log)
c.llama_log_set(_log_callback, None)
c.llama_backend_init()


def _failure(what: str) -> BackendError:
    cause = _complaints[0] if _complaints else "no reason given"
    _complaints.clear()
    return BackendError(f"llama.cpp could not {what} ({cause}).")


def quantise(source: Path, target: Path, kind: str, threads: int) -> None:
    params = c.llama_model_quantize_default_params()
    params.ftype, params.nthread = getattr(c, f"LLAMA_FTYPE_MOSTLY_{kind}"), threads
    if c.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(params)):
        raise _failure(f"write {target}")


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self._vocab = vocab = c.llama_model_get_vocab(model)
        self.size = c.llama_vocab_n_tokens(vocab)
        numbers = range(self.size)
        self.endings = frozenset(n for n in numbers if c.llama_vocab_is_eog(vocab, n))
        self.markers = self.endings | {n for n in numbers if c.llama_vocab_is_control(vocab, n)}
        self.piece = cache(lambda token: b"" if token in self.markers else self._piece(token))
        self.bos, self.eos = c.llama_vocab_bos(vocab), c.llama_vocab_eos(vocab)
        self.starts_with_bos = bool(c.llama_vocab_get_add_bos(vocab))

    def text(self, text: str) -> list[int]:
        """Tokens for untrusted text: a turn marker in it is spelt out, never the real token."""
        tokens = self._tokenise(text, special=False)
        if self.markers.isdisjoint(tokens) or len(text) == 1:
            return tokens
        return self.text(text[: len(text) // 2]) + self.text(text[len(text) // 2 :])

    def template(self, text: str) -> list[int]:
        return self._tokenise(text, special=True)

    def name(self, token: int) -> str:
        return self._piece(token).decode(errors="replace") if token >= 0 else ""

    def _tokenise(self, text: str, *, special: bool) -> list[int]:
        data = text.encode(errors="replace")
        tokens = (c.llama_token * (len(data) + 8))()
        count = c.llama_tokenize(self._vocab, data, len(data), tokens, len(tokens), False, special)
        return list(tokens[:count])

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        size = c.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(size, 0)]


class Read(NamedTuple):
    """Tokens to add to a sequence, with logits wanted after the last `outputs` of them."""

    sequence: int
    start: int
    tokens: list[int]
    outputs: int


def would_use_amx() -> bool:
    """Whether this build has the code for Intel's AMX, which it then prefers to all other."""
    features = c.llama_print_system_info().decode()
    return "AMX_INT8 = 1" in features and "AVX512_VNNI = 1" in features


def _model_params() -> Any:
    params = c.llama_model_default_params()
    # As gcc 12 compiles it, the AMX code dies of an illegal instruction. The only switch for it
    # also turns off the repacking of weights, which other builds keep.
    if would_use_amx():
        params.use_extra_bufts = False
    return params


def _context_params(threads: int, context: int, sequences: int) -> Any:
    params = c.llama_context_default_params()
    params.n_ctx, params.n_seq_max, params.n_outputs_max = context, sequences, MAX_OUTPUTS
    params.n_batch = params.n_ubatch = BATCH
    params.n_threads = params.n_threads_batch = threads
    # One pool of cells lets sequences share the prefix; a full window lets them rewind.
    params.kv_unified = params.swa_full = True
    params.flash_attn_type = c.LLAMA_FLASH_ATTN_TYPE_DISABLED
    return params


def _release_pages(path: Path) -> None:
    """Takes a mapped file out of this process's memory. A page comes back when it is read."""
    if sys.platform == "linux":
        for mapping in psutil.Process().memory_maps(grouped=False):
            if mapping.path == str(path.resolve()):
                start, end = (int(address, 16) for address in mapping.addr.split("-"))
                span = ctypes.c_void_p(start), ctypes.c_size_t(end - start)
                ctypes.CDLL(None).madvise(*span, mmap.MADV_DONTNEED)


class Llama:
    def __init__(
        self,
        path: Path,
        adapter: Path | None,
        *,
        threads: int,
        context: int,
        sequences: int,
        kernels: Path | None = None,
    ) -> None:
        """`threads` of 0 takes the idle cores. `kernels` is what `compiled_kernels` gives."""
        _complaints.clear()
        self._threads, self._gives_way = threads or usable_cores(), not threads
        self._adapter, self._adapted = None, False
        self.invocation: list[int] = []
        self.kernels: Kernels | None = None
        params = _context_params(self._threads, context, sequences)
        # A load that fails is tried again, so it must leave no weights or cache behind.
        with ExitStack() as allocated:
            self._model = c.llama_model_load_from_file(os.fsencode(path), _model_params())
            if not self._model:
                raise _failure(f"load {path}")
            allocated.callback(c.llama_model_free, self._model)
            if kernels:
                # The second half is room for the adapter.
                self.kernels = Kernels(kernels, 2 * c.llama_model_size(self._model))
                allocated.callback(self.kernels.close)
                self.kernels.attach(params)
            self._context = c.llama_init_from_model(self._model, params)
            if not self._context:
                raise _failure(f"start {path}")
            allocated.callback(c.llama_free, self._context)
            self._batch = c.llama_batch_init(BATCH, 0, 1)
            allocated.callback(c.llama_batch_free, self._batch)
            if adapter:
                self._load_adapter(adapter)
            self._memory = c.llama_get_memory(self._context)
            self.vocabulary = Vocabulary(self._model)
            if self.kernels:
                self._pack_weights(path)
            self._allocated = allocated.pop_all()
        file = path.stat()
        shape = (c.__version__, params.type_k, params.type_v, params.flash_attn_type, sequences)
        self.identity = f"{path.resolve()} {file.st_size} {file.st_mtime_ns} {shape}"
        """All that a saved cache depends on. The adapter takes no part in the prefix."""
        self.chat_template = (c.llama_model_chat_template(self._model, None) or b"").decode()
        self._window: int = c.llama_model_n_swa(self._model)
        self.can_rewind = not (
            c.llama_model_is_recurrent(self._model) or c.llama_model_is_hybrid(self._model)
        )

    def can_shorten(self, length: int) -> bool:
        """Whether a cached prompt this long can be cut. What is past a sliding window is lost."""
        return self.can_rewind and not 0 < self._window < length

    def close(self) -> None:
        self._allocated.close()

    def adapt(self, on: bool) -> None:
        if self._adapter and on != self._adapted:
            adapters = (c.llama_adapter_lora_p_ctypes * 1)(self._adapter)
            c.llama_set_adapters_lora(self._context, adapters, int(on), (ctypes.c_float * 1)(1.0))
            self._adapted = on

    def get_ready(self) -> None:
        """Before the first pass after a pause."""
        if self._gives_way:
            wait_for_cores(self._threads)

    def read(self, reads: Sequence[Read]) -> list[list[Logits]]:
        """One pass over up to BATCH tokens in all. The logits hold until the next."""
        batch, outputs, i = self._batch, [], 0
        for sequence, start, tokens, wanted in reads:
            outputs.append(range(i + len(tokens) - wanted, i + len(tokens)))
            for position, token in enumerate(tokens, start):
                batch.token[i], batch.pos[i], batch.logits[i] = token, position, i in outputs[-1]
                batch.n_seq_id[i], batch.seq_id[i][0] = 1, sequence
                i += 1
        batch.n_tokens = i
        # The threads meet a thousand times in a pass, so one that shares its core stalls them all.
        threads = min(self._threads, idle_cores()) if self._gives_way else self._threads
        c.llama_set_n_threads(self._context, threads, threads)
        if c.llama_decode(self._context, batch):
            raise _failure("read the prompt")
        return [[self._logits(row) for row in rows] for rows in outputs]

    def share(self, source: int, target: int, length: int) -> None:
        """Make `target` the first `length` tokens of `source`, without copying or reading them."""
        self.forget(target)
        if length:
            c.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def forget(self, sequence: int, start: int = -1) -> None:
        c.llama_memory_seq_rm(self._memory, sequence, start, -1)

    def export(self, sequence: int) -> bytes:
        size = c.llama_state_seq_get_size(self._context, sequence)
        state = (ctypes.c_uint8 * size)()
        c.llama_state_seq_get_data(self._context, state, size, sequence)
        return bytes(state)

    def start_from(self, state: bytes, sequence: int) -> None:
        """Empty the cache, and fill its first cells with what `export` gave."""
        c.llama_memory_clear(self._memory, False)
        data = ctypes.cast(ctypes.c_char_p(state), ctypes.POINTER(ctypes.c_uint8))
        if not c.llama_state_seq_set_data(self._context, data, len(state), sequence):
            raise _failure("restore its cache")

    def _pack_weights(self, path: Path) -> None:
        """The kernels copy the weights in their first pass. The file's pages are then spare."""
        self.adapt(True)
        self.read([Read(0, 0, [0], 1)])
        self.adapt(False)
        self.forget(0)
        _release_pages(path)

    def _load_adapter(self, path: Path) -> None:
        self._adapter = c.llama_adapter_lora_init(self._model, os.fsencode(path))
        if not self._adapter:
            raise _failure(f"apply the adapter {path}")
        count = c.llama_adapter_get_alora_n_invocation_tokens(self._adapter)
        if not count:
            raise BackendError(f"{path} was not made by Parley's training recipe.")
        self.invocation = c.llama_adapter_get_alora_invocation_tokens(self._adapter)[:count]

    def _logits(self, row: int) -> Logits:
        pointer = c.llama_get_logits_ith(self._context, row)
        return np.ctypeslib.as_array(pointer, (self.vocabulary.size,))
