"""Opening what was uploaded: text, workbooks and zips."""
