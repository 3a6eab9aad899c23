"""Where each model lives: the operator's folder, the package, or Hugging Face."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray

from agendas.errors import AgendaError

BUNDLED = Path(__file__).with_name("models")


def load_arrays(name: str, own: Path | None, required: Sequence[str]) -> dict[str, NDArray[Any]]:
    """From the operator's own retrained file if there is one, else from the bundled one."""
    path = own / name if own and (own / name).is_file() else BUNDLED / name
    try:
        with np.load(path) as file:
            return {key: file[key] for key in (*required, *file)}
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise AgendaError(
            f"{path} is damaged, or is not a Kibitz model. Make it again with `kibitz train`."
        ) from error


def save_arrays(name: str, folder: Path, arrays: Mapping[str, Any]) -> Path:
    """A bot that starts meanwhile finds the old model or the new one, never half of either."""
    unfinished = folder / f"unfinished-{name}"
    np.savez_compressed(unfinished, **arrays)
    return unfinished.replace(folder / name)


@dataclass(frozen=True)
class Pretrained:
    """A Hugging Face repository, pinned because the bundled weights are fitted to it."""

    repository: str
    revision: str

    def fetch(self, name: str) -> Path:
        cached = try_to_load_from_cache(self.repository, name, revision=self.revision)
        if isinstance(cached, str):
            return Path(cached)
        print(f"Fetching {name} of {self.repository}; this happens once.", file=sys.stderr)
        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:  # the hub's client raises its own errors and its transport's
            raise AgendaError(
                f"Could not fetch {name} of {self.repository} from Hugging Face. Check the"
                f" connection and the free disk space, then try again. ({error})"
            ) from error


MINILM = Pretrained("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
DEBERTA = Pretrained(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
)
