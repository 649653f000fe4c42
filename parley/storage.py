"""Files that survive a power cut."""

import os
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A photo is on the disk before the row that names it can be committed."""

    def save(self, *args: Any, **options: Any) -> str:
        name = super().save(*args, **options)
        path, root = Path(self.path(name)), Path(self.location)
        # A new file's name is kept by its folder, which may be new too.
        for each in (path, *(folder for folder in path.parents if folder.is_relative_to(root))):
            sync(each)
        return name


def sync(path: Path) -> None:
    """Writes a file or a folder through to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
