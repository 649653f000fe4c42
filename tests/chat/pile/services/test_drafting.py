from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from chat.pile import titles
from chat.pile.jobs import draft_pasted_items, tidy_piles
from chat.pile.models import Item, Pile
from chat.pile.services import drafting, pasting
from chat.pile.services.pasting import draft_anyway, forget_pile, paste_pile
from market.core.errors import Refused
from market.listings import services
from market.listings.models import Category, Listing
from tests.chat.local.serving import served
from tests.market.samples import make_listing, make_user, race


def titles_made():
    return list(Listing.objects.order_by("pk").values_list("title", flat=True))


def states(pile):
    return " ".join(item.state for item in pile.items.all())


def test_a_draft_holds_the_items_own_text_without_ways_to_reach_the_seller(drafted):
    music = Category.objects.create(name="Music", slug="music")
    advert = "Violin, full size\nComes with a bow. $120, call 555-201-3344"
    pile = drafted(f"Hello all!\n\n{advert}", pickup_place="Leeds")
    draft = Listing.objects.get()
    assert (draft.status, draft.title, draft.price) == ("draft", "Violin", 120)
    assert (draft.category, draft.pickup_place, draft.condition) == (music, "Leeds", "")
    assert draft.description == advert.replace("555-201-3344", "[removed]")
    assert [item.text for item in pile.items.all()] == ["Hello all!", advert]


def test_what_this_seller_has_pasted_or_listed_is_skipped(drafted):
    listed = make_listing("Oak Desk")
    make_listing("Kettle", status="sold")
    make_listing("Rug", seller=make_user("other"))
    first = drafted("oak desk $90\nKettle $5\nRug $9\nLamp $5\nLamp $12\nlamp, $5")
    assert states(first) == "seen drafted drafted drafted drafted seen"
    assert first.items.first().listing == listed

    Listing.objects.filter(title="Kettle", status="draft").delete()
    Listing.objects.filter(title="Rug").update(title="Renamed")
    second = drafted("- KETTLE $4 obo\n- Rug\n- Mirror $3")
    assert states(second) == "seen seen drafted"
    draft_anyway(actor=second.seller, pile=second, ids=[item.pk for item in Item.objects.all()])
    assert (states(second), first.items.first().state) == ("waiting waiting drafted", "seen")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hi all!\nThanks", "No item was found"),
        ("".join(f"Lamp ${n}\n" for n in range(1, 202)), "201 items, and a pile holds 200"),
        ("lamp " * 20_001, "100,005 characters"),
        ("lamp\n" * 3001, "3,001 lines"),
        ("$1, " * 3001, "3,001 numbers"),
        ("Lamp\n" + "Thanks\n" * 201, "201 headings"),
        ("Lamp " + "very " * 1000, "begins “Lamp very"),
    ],
    ids=lambda value: value[:12],
)
def test_a_paste_past_a_limit_is_refused_whole(seller, text, cause):
    with pytest.raises(Refused, match=cause):
        paste_pile(seller=seller, text=text)
    assert not Pile.objects.exists()


def test_piles_are_limited_by_the_hour_and_by_the_room_for_drafts(seller, monkeypatch):
    monkeypatch.setattr(pasting, "MAX_PILES_PER_HOUR", 2)
    monkeypatch.setattr(pasting, "MAX_DRAFTS", 3)
    pile = paste_pile(seller=seller, text="Sofa\nDesk")
    with pytest.raises(Refused, match="You have 2, and this would add 2"):
        paste_pile(seller=seller, text="Sofa\nLamp\nRug")
    paste_pile(seller=seller, text="Sofa")
    with pytest.raises(Refused, match="2 piles an hour"):
        paste_pile(seller=seller, text="Rug")

    monkeypatch.setattr(services, "MAX_DRAFTS", 1)
    draft_pasted_items()
    assert states(pile) == "drafted refused"


def test_sellers_take_turns_however_many_piles_they_have(seller):
    paste_pile(seller=seller, text="Sofa\nDesk")
    paste_pile(seller=seller, text="Lamp\nRug")
    drafting.draft_next()
    paste_pile(seller=make_user("other"), text="Saw\nDrill")
    draft_pasted_items()
    assert titles_made() == ["Sofa", "Saw", "Desk", "Drill", "Lamp", "Rug"]


def test_an_item_whose_worker_died_is_done_once_when_its_claim_runs_out(seller, monkeypatch):
    def die_after_saving(**given):
        services.save_draft(**given)
        raise SystemExit

    paste_pile(seller=seller, text="Sofa\nDesk")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(drafting, "save_draft", die_after_saving)
        draft_pasted_items()
    draft_pasted_items()
    assert titles_made() == ["Desk"]
    Item.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    draft_pasted_items()
    assert titles_made() == ["Desk", "Sofa"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("claim", [60, -60], ids=["claims hold", "claims run out"])
def test_racing_pastes_and_workers_make_each_draft_once(monkeypatch, claim):
    monkeypatch.setattr(drafting, "CLAIM", timedelta(seconds=claim))
    seller, names = make_user("seller"), ["Desk", "Lamp", "Rug", "Sofa"]
    race(*[lambda: paste_pile(seller=seller, text="\n".join(names))] * 2)
    race(*[draft_pasted_items] * 3)
    assert sorted(titles_made()) == names


@pytest.mark.parametrize("change", ["forget", "ban"])
def test_no_draft_is_made_for_a_pile_that_was_stopped_meanwhile(seller, monkeypatch, change):
    pile = paste_pile(seller=seller, text="Sofa\nDesk")

    def meanwhile(lead):
        if change == "forget":
            forget_pile(actor=pile.seller, pile=pile)
        else:
            User.objects.update(is_active=False)
        return titles.by_rule(lead)

    monkeypatch.setattr(titles, "by_model", meanwhile)
    draft_pasted_items()
    assert titles_made() == []


@pytest.mark.parametrize(("cause", "minutes"), [("busy", 4), ("loading", 4), ("down", 1)])
def test_the_model_is_waited_for_but_not_for_ever(drafted, settings, tmp_path, cause, minutes):
    settings.PARLEY_LOCAL_MODEL, settings.PARLEY_DATA_DIR = "", tmp_path
    with served(tmp_path, lambda request, gone: {"error": "Not now.", "cause": cause}):
        pile = drafted("Sofa\nDesk")
        draft_pasted_items()
        assert states(pile) == "waiting waiting"
        Pile.objects.update(stalled_at=timezone.now() - timedelta(minutes=minutes))
        draft_pasted_items()
    assert titles_made() == ["Sofa", "Desk"] and not Item.objects.filter(by_model=True)


def test_old_piles_go_and_their_drafts_stay(drafted):
    old, new = drafted("Sofa"), drafted("Desk")
    Pile.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=91))
    tidy_piles()
    assert (Pile.objects.get(), titles_made()) == (new, ["Sofa", "Desk"])
