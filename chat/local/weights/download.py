"""The files of a checkpoint on Hugging Face that converting it, or training on it, needs."""

import json
from pathlib import Path

from chat.local.backend import BackendError, Report
from market.core.hub import HubError, fetch_file

_SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")


def download_checkpoint(name: str, folder: Path, report: Report = print) -> Path:
    """Gives `folder`. Files that are there already are kept."""

    def fetch(file: str) -> Path:
        return fetch_file(name, file, folder, report)

    def fetch_if_there(file: str) -> Path | None:
        try:
            return fetch(file)
        except HubError as error:
            if error.status != 404:
                raise
            return None

    try:
        for file in _SETTINGS:
            fetch(file)
        if "chat_template" not in json.loads((folder / "tokenizer_config.json").read_bytes()):
            fetch_if_there("chat_template.jinja")
        if not fetch_if_there("model.safetensors"):
            if not (index := fetch_if_there("model.safetensors.index.json")):
                raise BackendError(f"The hub has no safetensors weights for {name}.")
            shards = json.loads(index.read_bytes())["weight_map"].values()
            for file in sorted({Path(shard).name for shard in shards}):
                fetch(file)
    except HubError as error:
        raise BackendError(str(error)) from error
    except (ValueError, KeyError) as error:
        raise BackendError(f"A JSON file in {folder} cannot be read: {error}.") from error
    return folder
