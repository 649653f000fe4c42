"""Telling that a disk is full. Imports no Django."""

import errno
import shutil
from pathlib import Path

FULL_BYTES = 50 * 10**6
"""With less, a listing's photos or the database's log may not fit."""
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < FULL_BYTES
