"""The backend for `PARLEY_LOCAL_URL`: llama-server, vLLM or Ollama. Imports no Django."""
