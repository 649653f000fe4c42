"""Fetching a checkpoint from Hugging Face. Its own client starts an interrupted file afresh."""

import hashlib
import json
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, get_session, hf_hub_url, snapshot_download
from huggingface_hub.utils import build_hf_headers, disable_progress_bars  # type: ignore[attr-defined]

from chat.local.backend import BackendError, Report

_PERCENT_STEP = 5
_STALL_SECONDS = 120


def download_checkpoint(name: str, folder: Path, report: Report) -> None:
    report(f"Downloading {name}")
    disable_progress_bars()  # They would be drawn into the log.
    try:
        snapshot_download(name, local_dir=folder, allow_patterns=["*.json"])
        index = folder / "model.safetensors.index.json"
        shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ()
        for file in sorted({Path(shard).name for shard in shards}) or ["model.safetensors"]:
            url = hf_hub_url(name, file)
            known = get_hf_file_metadata(url)
            fetch(url, folder / file, known.size or 0, known.etag or "", report)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        cause = str(error).strip().split("\n")[0] or type(error).__name__
        raise BackendError(f"{name} could not be downloaded ({cause}).") from error


def fetch(url: str, target: Path, size: int, etag: str, report: Report) -> None:
    """Carry on from whatever `target` holds. The hub's ETag for weights is their SHA-256."""
    have = target.stat().st_size if target.exists() else 0
    if have < size or not size:
        headers = build_hf_headers() | {"Range": f"bytes={have}-", "Accept-Encoding": "identity"}
        with get_session().stream("GET", url, headers=headers, timeout=_STALL_SECONDS) as response:
            response.raise_for_status()
            resumed, shown = response.status_code == 206, -1
            with target.open("ab" if resumed else "wb") as file:
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    if size and (step := 100 * file.tell() // size // _PERCENT_STEP) != shown:
                        shown = step
                        report(f"{target.name}: {step * _PERCENT_STEP}% of {size / 1e6:.0f} MB")
    with target.open("rb") as file:
        if len(etag) == 64 and hashlib.file_digest(file, "sha256").hexdigest() != etag:
            target.unlink()
            raise BackendError(f"{target.name} arrived damaged")
