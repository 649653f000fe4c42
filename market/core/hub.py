"""Named files of a Hugging Face repository, fetched with the hub's own client. Imports no Django.

Nothing here lists a repository: mirrors often serve files by name and nothing else.
"""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

Report = Callable[[str], None]
_PERCENT_STEP = 5
_WORTH_REPORTING = 10**7


class HubError(Exception):
    """The text says which file could not be had and why, for the operator."""

    def __init__(self, reason: str, status: int | None) -> None:
        super().__init__(reason)
        self.status = status
        """The hub's HTTP status, if it answered."""


def fetch_file(repository: str, name: str, folder: Path, report: Report = lambda _: None) -> Path:
    """`folder / name`, downloaded unless it is there. A file appears only once it is whole."""
    if (folder / name).is_file():
        return folder / name
    # Imported late: it costs time and memory that most processes have no use for.
    from huggingface_hub import hf_hub_download

    bar = _reporting_bar(f"Downloading {repository.rpartition('/')[2]}", report)
    try:
        return Path(hf_hub_download(repository, name, local_dir=folder, tqdm_class=bar))
    except Exception as error:  # The client lets its HTTP library's errors through.
        # Its own advice is to check the connection, even when the hub has answered.
        cause = error.__cause__ or error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        why = f"the hub answered {status}" if status else str(cause).strip().partition("\n")[0]
        reason = f"{name} of {repository} could not be downloaded ({why or type(cause).__name__})."
        raise HubError(reason, status) from error


def _reporting_bar(doing: str, report: Report) -> Any:
    """A progress bar that draws nothing, and reports a line for every few percent."""
    from tqdm import tqdm

    shown = -1

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float = 1) -> None:
            nonlocal shown
            self.n += n
            if (self.total or 0) < _WORTH_REPORTING:
                return
            percent = min(int(100 * self.n / self.total), 100) // _PERCENT_STEP * _PERCENT_STEP
            if percent > shown:
                shown = percent
                report(f"{doing}: {percent}% of {self.total / 1e6:.0f} MB")

        def update_transfer(self, *_: object, **__: object) -> None:
            """Without these two, the client opens a second bar, for the bytes on the wire."""

        set_transfer_postfix_str = update_transfer

    return Bar
