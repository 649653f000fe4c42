"""Reading a listing for the field, figure or sentence that answers a question."""
