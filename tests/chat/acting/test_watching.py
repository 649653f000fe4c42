import pytest

from market.watching.models import SavedSearch

pytestmark = pytest.mark.django_db


def test_watch_opens_a_search_to_confirm_and_saves_nothing(talk, client):
    url = talk.press(talk("search canoe", "canoe under 80"), "Watch").action["url"]
    page = client.get(url).text
    assert 'value="canoe"' in page and 'value="80' in page and "Save search" in page
    assert not SavedSearch.objects.exists()


def test_open_reaches_the_inbox(talk):
    assert talk("open inbox", "show my messages").action["url"] == "/inbox/"


def test_a_follow_up_changes_the_alert_unless_its_cards_are_on_screen(talk):
    talk("watch canoe")
    changed = talk("refine | max 150").action
    assert (changed["type"], changed["query"], changed["max_price"]) == ("watch", "canoe", "150.00")
    assert talk("refine").types == ["search"]
    talk("search bike")
    talk("watch")
    assert talk("refine | max 150").types == ["search"]
