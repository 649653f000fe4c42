"""The backend for `PARLEY_LOCAL_URL`: llama-server, vLLM or Ollama. Imports no Django."""

from chat.local.remote.backend import CHECK_SECONDS, IDLE_SECONDS, BackendError, RemoteBackend  # type: ignore[attr-defined]

__all__ = ["CHECK_SECONDS", "IDLE_SECONDS", "BackendError", "RemoteBackend"]
