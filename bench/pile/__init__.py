"""A pasted pile as lean jobs, against one growing conversation."""
