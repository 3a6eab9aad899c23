"""Replacing a file so that a reader, or a crash, sees the old one or the new one whole."""

import os
from pathlib import Path


def replace_file(path: Path, content: bytes, mode: int) -> None:
    """The caller holds a lock on `path`. The umask applies to `mode`."""
    unfinished = path.with_name(f".{path.name}.new")
    unfinished.unlink(missing_ok=True)
    with os.fdopen(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)
