import io
import shutil
import time

import pytest
from django.core.management import call_command

from chat.answering import reranker
from market.core import traffic
from market.listings.models import Listing
from market.search import (
    Search,
    embed_pending,
    embedder,
    indexing,
    is_loading,
    pending_count,
    preload,
    search_listings,
    similarities,
)
from tests.market.samples import make_listing
from tests.market.search.finding import found

pytestmark = pytest.mark.django_db


def test_nothing_is_pending_with_the_model_off():
    make_listing()
    assert (pending_count(), embed_pending(), similarities("a", ["b"])) == (0, 0, None)


def test_words_work_until_the_model_is_there_and_nothing_is_downloaded(settings, tmp_path):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_MODEL_DIR = "", tmp_path
    make_listing("Oak desk")
    assert (found("desk"), pending_count(), embed_pending()) == (["Oak desk"], 1, 0)
    assert not any(tmp_path.iterdir())


def test_a_damaged_model_leaves_words_working_and_is_fetched_again(meaning, settings, tmp_path):
    for model in (reranker, embedder):
        name = model.REPOSITORY.replace("/", "--")
        shutil.copytree(settings.PARLEY_MODEL_DIR / name, tmp_path / name)
    with (tmp_path / name / embedder.WEIGHTS).open("r+b") as weights:
        weights.seek(5_000_000)
        weights.write(bytes(1000))  # It still loads.
    settings.PARLEY_MODEL_DIR = tmp_path
    assert not embedder.get_embedder()
    make_listing("Oak desk")
    assert found("desk") == ["Oak desk"]
    call_command("run_jobs", once=True, stderr=io.StringIO())
    assert pending_count() == 0


def test_an_edited_listing_is_embedded_again(meaning):
    make_listing("Coffee percolator")
    assert (pending_count(), found("make coffee")) == (1, [])
    call_command("run_jobs", once=True)
    assert (pending_count(), found("make coffee")) == (0, ["Coffee percolator"])
    Listing.objects.update(price=5)
    assert pending_count() == 0
    Listing.objects.update(title="Lawn mower")
    assert (pending_count(), found("make coffee")) == (1, [])
    embed_pending()
    assert found("cut the grass") == ["Lawn mower"]


def test_a_listing_edited_while_it_is_embedded_stays_pending(meaning, monkeypatch):
    make_listing("Espresso machine")
    embed = indexing._meanings

    def edit_meanwhile(*arguments):
        Listing.objects.update(title="Lawn mower")
        return embed(*arguments)

    monkeypatch.setattr(indexing, "_meanings", edit_meanwhile)
    embed_pending()
    assert pending_count() == 1


@pytest.mark.django_db(transaction=True)
def test_after_catching_up_a_search_reads_no_listing(meaning, django_assert_num_queries):
    make_listing("Brass sextant")
    embed_pending()
    preload.catch_up()
    # Changes and categories.
    with django_assert_num_queries(2):
        assert search_listings(Search(query="sextant")).count == 1


def test_a_worker_is_loading_from_its_start_until_it_has_read_the_catalog(monkeypatch):
    monkeypatch.setattr(preload, "START_SECONDS", 0)
    monkeypatch.setattr(preload, "_follow", lambda: None)  # It would outlive the test's database.
    assert not is_loading()
    preload.warm_up()
    assert is_loading()
    preload.catch_up()
    assert not is_loading()


def test_similarities(meaning):
    sofa, drill, _ = similarities("couch", ["Grey sofa", "Cordless drill", "\ud800" * 9999])
    assert sofa > 0.5 > drill


def test_a_run_breaks_off_for_a_visitor_and_is_made_again(meaning, monkeypatch, capfd):
    make_listing("Brass sextant")
    brake, braked = embedder.new_brake(), []
    encode = embedder.Embedder.encode_tokens

    def interrupted(self, texts, *brakes):
        braked.append(bool(brakes))
        with traffic.serving():
            while brakes and not brake.terminate:
                time.sleep(0.001)
            return encode(self, texts, *brakes)

    monkeypatch.setattr(indexing, "new_brake", lambda: brake)
    monkeypatch.setattr(embedder.Embedder, "encode_tokens", interrupted)
    monkeypatch.setattr(indexing, "THREADS", 1)
    assert (embed_pending(), pending_count()) == (1, 0)
    assert braked[0] and not braked[-1]
    assert capfd.readouterr().err == ""
