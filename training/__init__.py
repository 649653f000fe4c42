"""The recipe for the local model's LoRA adapter. See docs/training.md."""
