"""The built-in backend: llama.cpp in this process. Imports no Django."""
