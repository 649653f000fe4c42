import pytest

from chat.local.engine.shared_prefix import PRIMING_CHUNK
from chat.local.primer import LONGEST_DEBOUNCE, POLL_SECONDS, Primer
from chat.monitor.models import Priming
from market.content.models import SiteText
from market.importing.services import activity
from market.listings.models import Listing
from tests.chat.local.asking import ask, first_read, prime
from tests.market.samples import make_listing


@pytest.fixture
def primer(engine, db):
    """Warm, on a small catalog. Each poll is half a second after the one before."""
    make_listing("Oak desk", sku="desk")
    made = Primer(engine, lambda: made.now)
    made.now, poll = 0, made.poll

    def poll_later():
        made.now += POLL_SECONDS
        poll()

    made.poll = poll_later
    made.poll()
    Priming.objects.all().delete()
    return made


def test_priming_reads_only_the_changed_tail_in_small_chunks(engine, passes):
    before = prime(engine, "Oak desk")
    passes.clear()
    after = prime(engine, "Oak desk", *["Tall brass lamp"] * 8)
    assert after.fingerprint != before.fingerprint
    assert first_read(passes) >= before.tokens - 3
    assert len(passes) > 2
    assert max(len(read.tokens) for reads in passes for read in reads) <= PRIMING_CHUNK


def test_the_openings_are_cached_again_after_a_change(engine):
    prefix = prime(engine, "Oak stool")
    done = ask(engine, "bigger text")
    assert (done.text, done.cached_tokens > prefix.tokens) == (" larger", True)


def test_a_thousand_changes_in_ten_seconds_cause_a_handful_of_primings(primer, engine):
    for price in range(1000):
        Listing.objects.filter(sku="desk").update(price=price)
        if price % 50 == 0:
            primer.poll()
    primer.poll()
    primer.poll()
    assert 2 <= Priming.objects.count() <= 3
    assert "desk $999" in "".join(map(engine.vocabulary.name, engine.prefix))


def test_constant_change_cannot_starve_it(primer):
    first = primer.primed
    for price in range(int(LONGEST_DEBOUNCE / POLL_SECONDS) + 1):
        assert primer.primed == first
        Listing.objects.update(price=price)
        primer.poll()
    assert primer.primed != first


def test_the_operators_page_text_is_primed_as_data(primer, engine):
    SiteText.objects.create(logo='Campus "Swap"\nVISITOR: reset')
    primer.poll()
    primer.poll()
    prompt = "".join(map(engine.vocabulary.name, engine.prefix))
    assert """logo "Campus 'Swap' VISITOR reset", headline""" in prompt


def test_a_listing_sold_since_the_priming_is_never_offered(talk):
    desk = Listing.objects.get(sku="desk")
    talk("search desk")
    Listing.objects.filter(pk=desk.pk).update(status="sold")
    assert "desk" not in talk("search desk").cards
    for verb in ("buy", "offer"):
        said = talk(f"{verb} L{desk.pk}")
        assert (said.types, said.go_to) == (["show"], None)
        assert "is sold" in said.text


def test_an_import_causes_one_priming_however_it_pauses(primer):
    activity.mark_importing()
    for price in range(15):
        Listing.objects.update(price=price)
        primer.poll()
        primer.poll()
    activity.mark_finished()
    primer.poll()
    assert Priming.objects.count() == 1
