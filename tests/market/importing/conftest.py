import io
import json
from pathlib import Path

import pytest
from django.core.management import call_command


@pytest.fixture
def run(db, tmp_path):
    """Imports text, bytes or a file by the command. `run.notes` is what it then remarked."""

    def run(content, *options, seller="shop"):
        file = content
        if not isinstance(content, Path):
            file = tmp_path / "listings.csv"
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        out, err = io.StringIO(), io.StringIO()
        arguments = (file, "--seller", seller, "--json", *options)
        call_command("import_listings", *arguments, stdout=out, stderr=err)
        run.notes = err.getvalue()
        return json.loads(out.getvalue().splitlines()[-1])

    return run
