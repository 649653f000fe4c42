import pytest

from e2e.support.browsing import errors_of, say


@pytest.fixture
def play(mock, page):
    """Types a message, to which the model writes `written`: an action, or any text or JSON."""
    mock.serve()
    errors = errors_of(page)
    page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    page.goto("/")

    def play_turn(message, written, *, remark="", tier="hosted"):
        if isinstance(written, dict) and "type" in written:
            written = {"actions": [written], "needs_results": False, "remark": remark}
        mock.change(replies=[written])
        return say(page, message, tier=tier)

    yield play_turn
    assert errors == []
