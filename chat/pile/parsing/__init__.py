"""Reading pasted text: where each item ends, what it is and what it costs. No model is asked."""
