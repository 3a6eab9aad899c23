import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Where state is kept. It may not exist yet."""
    chosen = os.environ.get("KIBITZ_DATA")
    return Path(chosen).expanduser() if chosen else user_data_path("kibitz", appauthor=False)
