"""The local tier: a small model on llama.cpp behind one cached prompt."""
