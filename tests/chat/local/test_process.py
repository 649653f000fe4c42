"""The model process, as the web workers and the job runner see it."""

from contextlib import contextmanager

import pytest

from chat.hosted.mock import MockHosted
from chat.local import crashes, process, tier
from chat.local.process import ModelProcess
from chat.pile import titles
from chat.pile.jobs import draft_pasted_items
from chat.pile.services.pasting import paste_pile
from chat.tiers import TierUnavailable
from tests.chat.local.serving import served
from tests.market.samples import make_user


@pytest.fixture(autouse=True)
def model_on(db, settings, tmp_path):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_DATA_DIR = "", tmp_path


@contextmanager
def until_it_dies():
    model = ModelProcess()
    with model.listen() as server:
        try:
            yield model
        finally:
            server.shutdown()


def state_and_cause():
    with pytest.raises(TierUnavailable) as raised:
        tier.in_background("undo", seconds=60)
    return tier.status(60)["state"], raised.value.cause


def test_a_crash_is_an_error_until_a_successor_listens_or_the_site_restarts(settings, tmp_path):
    assert state_and_cause() == ("loading", "loading")
    with MockHosted() as mock, until_it_dies() as model:
        settings.PARLEY_LOCAL_URL = mock.url
        model.keep_warm()
        assert tier.status(60)["state"] == "warm"
    assert state_and_cause() == ("error", "down")
    with until_it_dies():
        assert state_and_cause() == ("loading", "loading")
    crashes.forget(tmp_path)
    assert state_and_cause() == ("loading", "loading")


def test_a_crash_while_loading_is_an_error_until_the_model_is_ready(settings):
    with until_it_dies():
        pass
    with MockHosted() as mock, until_it_dies() as model:
        assert state_and_cause() == ("error", "error")
        settings.PARLEY_LOCAL_URL = mock.url
        model.keep_warm()
        assert tier.status(60)["state"] == "warm"


def test_deaths_are_counted_only_while_no_process_gets_ready(tmp_path):
    assert "died while starting: it exited with status 1." in crashes.note_death(tmp_path, 1)
    assert state_and_cause() == ("error", "down")
    assert "2 times in a row while starting: it was killed" in crashes.note_death(tmp_path, -9)
    crashes.note(tmp_path, "ready")
    assert crashes.note_death(tmp_path, -11).startswith("The model process died: llama.cpp crashed")
    assert crashes.explanation(tmp_path) == ""
    assert "died while starting" in crashes.note_death(tmp_path, -11)


def test_the_real_model_titles_each_pasted_item_from_a_few_fresh_tokens(
    engine, tmp_path, monkeypatch
):
    monkeypatch.setattr(process, "load_backend", lambda: engine)
    monkeypatch.setattr(titles, "SECONDS", 900)
    model, requests = ModelProcess(), []
    model.keep_warm()
    advert = "We have a Graco stroller that the twins have outgrown. " + "It folds flat. " * 50
    pile = paste_pile(seller=make_user("seller"), text=f"Light blue sofa bed - $80\n\n{advert}$60")

    def respond(request, gone):
        requests.append(request)
        return model.respond(request, gone)

    with served(tmp_path, respond):
        draft_pasted_items()

    items = list(pile.items.all())
    assert [item.listing.title for item in items] == ["Light blue sofa bed", "Graco stroller"]
    assert all(request["sender"]["background"] for request in requests)
    assert all(item.by_model and item.prompt_tokens - item.cached_tokens < 20 for item in items)
    assert items[0].cached_tokens == items[1].cached_tokens > len(engine.prefix)
