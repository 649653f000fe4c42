import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from chat.pile.jobs import draft_pasted_items
from chat.pile.models import Item
from market.accounts.models import Visitor
from market.listings.models import Category, Listing
from market.listings.photos import set_photos, store_photo
from tests.market.samples import PASSWORD, upload

PASTE = reverse("pile:paste")


@pytest.fixture
def client(client, seller):
    client.force_login(seller)
    return client


def filled_in(page, ticked=(), **changes):
    """What a browser would send, with changes such as `Sofa_price="5"`."""
    data = {"shown": re.search(r'name="shown" value="(.*?)"', page.text)[1], "ticked": []}
    for row in page.context["table"].rows:
        for name, value in row.typed.items():
            data[row.add_prefix(name)] = changes.get(f"{row.listing.title}_{name}", value)
        data["ticked"] += [row.prefix] * (ticked == "all" or row.listing.title in ticked)
    return data


def stock():
    return {each.title: (each.status, each.price) for each in Listing.objects.all()}


def test_progress_is_shown_until_the_table_is_ready(client):
    page = client.post(PASTE, {"text": "Hi all\nSofa $100\n<b>Desk</b>\nSofa $100"}, follow=True)
    assert "0 of 2 drafted" in page.text and 'http-equiv="refresh"' in page.text
    pile = page.context["pile"]
    poll = reverse("pile:progress", args=[pile.pk])
    assert "0 of 2 drafted" in client.get(poll).text
    draft_pasted_items()
    assert client.get(poll)["HX-Refresh"] == "true"
    text = client.get(pile.get_absolute_url()).text
    for shown in ("Review 2 drafts", "by a plain rule", "No price found", "Skipped (1)", "Hi all"):
        assert shown in text
    assert "<b>" not in text and "2 to review" in client.get(PASTE).text


def test_a_refused_paste_and_one_made_before_signing_in_are_kept(client):
    page = client.post(PASTE, {"text": "\0Thanks for looking"})
    assert "No item was found" in page.text and "Thanks for looking</textarea>" in page.text
    client.logout()
    sign_in = client.post(PASTE, {"text": "Sofa $100"})["Location"]
    page = client.post(sign_in, {"login": "seller", "password": PASSWORD}, follow=True)
    assert "Sofa $100</textarea>" in page.text


def test_good_rows_are_saved_and_published_while_bad_ones_keep_what_was_typed(client, drafted):
    url = drafted("Sofa $100\nDesk\nLamp $5\nRug $9").get_absolute_url()
    home = Category.objects.create(name="Home", slug="home")
    changes = {"Sofa_title": "Couch", "Sofa_category": home.pk, "Lamp_price": "five"}
    data = filled_in(client.get(url), ("Sofa", "Desk", "Lamp"), Rug_price="7.50", **changes)
    page = client.post(url, data | {"action": "publish"})
    assert stock() == {
        "Couch": ("active", 100),
        "Desk": ("draft", None),
        "Lamp": ("draft", 5),
        "Rug": ("draft", 7.5),
    }
    assert Listing.objects.get(title="Couch").category == home
    for shown in ("1 draft published", "Name a price", 'value="five"'):
        assert shown in page.text
    assert Listing.objects.get(title="Rug").description == "Rug $7.50"
    assert "Price: That is not an amount" in page.text
    assert page.text.count(" checked") == 2

    ticked = filled_in(page, ("Desk", "Lamp"), Desk_price="dear") | {"action": "discard"}
    assert "Discard 2 drafts?" in client.post(url, ticked, follow=True).text
    assert stock().keys() == {"Couch", "Rug", "Desk", "Lamp"}
    client.post(url, {"ticked": ticked["ticked"], "action": "discard_confirmed"})
    assert stock().keys() == {"Couch", "Rug"}
    client.post(url, {"again": Item.objects.get(lead="Lamp").pk})
    draft_pasted_items()
    assert stock()["Lamp"] == ("draft", 5)


def test_the_table_undoes_nothing_that_was_done_in_another_tab(client, seller, drafted):
    url = drafted("Sofa $100\nDesk $40\nLamp $5").get_absolute_url()
    page = client.get(url)
    Listing.objects.filter(title="Sofa").update(title="Couch")
    Listing.objects.filter(title="Lamp").update(status="active")
    desk, uploader = (
        Listing.objects.get(title="Desk"),
        Visitor.objects.get_or_create(user=seller)[0],
    )
    set_photos(listing=desk, photos=[store_photo(uploader=uploader, upload=upload())])
    client.post(url, filled_in(page, ("Lamp",), Desk_price="30") | {"action": "discard"})
    assert stock() == {"Couch": ("draft", 100), "Desk": ("draft", 30), "Lamp": ("active", 5)}
    assert desk.photos.count() == 1


def test_an_older_row_saves_only_the_fields_that_were_changed_in_it(client, drafted):
    url = drafted("Sofa $100").get_absolute_url()
    older = client.get(url)
    client.post(url, filled_in(older, Sofa_title="Couch"))
    again = client.post(url, filled_in(older, Sofa_price="dear"))
    Listing.objects.update(title="Settee")
    client.post(url, filled_in(again, Couch_price="80"))
    assert stock() == {"Settee": ("draft", 80)}


def test_a_full_pile_is_shown_by_as_many_queries_and_published_by_one_post(client, drafted):
    def queries(pile):
        with CaptureQueriesContext(connection) as made:
            return client.get(pile.get_absolute_url()), len(made)

    small = drafted("Sofa")
    client.get(PASTE)
    _, few = queries(small)
    Listing.objects.all().delete()
    pile = drafted("\n".join(f"Lamp {n}W $5" for n in range(200)))
    page, many = queries(pile)
    assert many == few
    client.post(pile.get_absolute_url(), filled_in(page, "all") | {"action": "publish"})
    assert Listing.objects.filter(status="active").count() == 200


def publish_all(client, pile):
    url = pile.get_absolute_url()
    client.post(url, filled_in(client.get(url), "all") | {"action": "publish"})


def update_all(client, pile):
    page = client.get(pile.get_absolute_url())
    ticked = re.findall(r'name="update" value="(\d+)" checked', page.text)
    client.post(pile.get_absolute_url(), {"action": "update", "update": ticked})
    return page.text


def descriptions():
    return list(Listing.objects.order_by("pk").values_list("description", flat=True))


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_an_updated_list_changes_its_listings_once_confirmed(client, drafted, is_forgotten):
    first = drafted("Sofa $450 obo\nDesk $40\nLamp $5\nLamp $12\nRug $9\nVase $3")
    publish_all(client, first)
    if is_forgotten:
        first.delete()
    before = descriptions()
    text = "Sofa $450 → $350\nDesk SOLD\nLamp $10\nLamp $5\nRug $9\nMirror $8\nKettle $2 (sold)"
    second = drafted(text)
    assert descriptions() == [*before, "Mirror $8"]
    shown = update_all(client, second)
    for expected in ("Update 3 listings", "$450 → $350", "mark as sold", "Sold (1)", "Skipped (2)"):
        assert expected in shown
    assert list(Listing.objects.order_by("pk").values_list("description", "price", "status")) == [
        ("Sofa $350 obo", 350, "active"),
        ("Desk $40", 40, "sold"),
        ("Lamp $5", 5, "active"),
        ("Lamp $10", 10, "active"),
        ("Rug $9", 9, "active"),
        ("Vase $3", 3, "active"),
        ("Mirror $8", 8, "draft"),
    ]
    assert "Update ticked" not in update_all(client, drafted(text))
    assert Listing.objects.count() == 7


def test_new_text_replaces_only_a_description_that_was_pasted(client, drafted):
    publish_all(client, drafted("Sofa - $90\nIt seats two.\n\nDesk - $40\nIt is oak."))
    Listing.objects.filter(title="Desk").update(title="Bureau", description="Mine, $40")
    update_all(client, drafted("Sofa - $90\nIt seats three.\n\nDesk - $30\nIt is pine."))
    assert descriptions() == ["Sofa - $90\nIt seats three.", "Mine, $30"]


def test_an_older_list_or_a_reserved_listing_takes_no_update(client, drafted):
    publish_all(client, drafted("Sofa $90\nDesk $40"))
    older, newer = drafted("Sofa $80"), drafted("Sofa $70\nDesk $30")
    Listing.objects.filter(title="Desk").update(status="reserved")
    for pile in (newer, older):
        client.post(
            pile.get_absolute_url(),
            {"action": "update", "update": [i.pk for i in pile.items.all()]},
        )
    assert stock() == {"Sofa": ("active", 70), "Desk": ("reserved", 40)}


def test_a_price_changed_in_the_listing_form_is_changed_in_the_pasted_text(client, drafted):
    drafted("Desk - $90, paid $200")
    desk = Listing.objects.get()
    data = {"title": "Desk", "price": "75", "description": desk.description, "pickup_place": "Ely"}
    client.post(reverse("market:edit", args=[desk.pk]), data)
    assert descriptions() == ["Desk - $75, paid $200"]
    client.post(reverse("market:change", args=[desk.pk]), {"price": "60"})
    assert descriptions() == ["Desk - $60, paid $200"]


def test_merged_drafts_keep_all_their_text_and_photos(client, seller, drafted):
    text = "- Tent\n- Poles $30\n- Stove $5"
    url, uploader = drafted(text).get_absolute_url(), Visitor.objects.get_or_create(user=seller)[0]
    for draft in Listing.objects.all():
        set_photos(listing=draft, photos=[store_photo(uploader=uploader, upload=upload())])
    alone = filled_in(client.get(url), ("Tent",)) | {"action": "merge"}
    assert "Tick two or more" in client.post(url, alone, follow=True).text
    client.post(url, filled_in(client.get(url), ("Tent", "Poles")) | {"action": "merge"})
    drafted(text)
    assert stock() == {"Tent": ("draft", 30), "Stove": ("draft", 5)}
    assert descriptions() == ["Tent\nPoles $30", "Stove $5"]
    assert Listing.objects.get(title="Tent").photos.count() == 2


def test_a_draft_is_split_where_the_seller_says_and_only_once(client, drafted):
    text = "Tent $60\nIt sleeps two.\nStove\nWorks well."
    pile = drafted(text)
    page = client.post(pile.get_absolute_url(), {"split": pile.items.get().pk}, follow=True)
    url = page.redirect_chain[0][0]
    assert f"{text}</textarea>" in page.text
    assert "errorlist" in client.post(url, {"text": text, "opened": text}).text
    data = {"text": text.replace("Stove", "---\r\nStove $15"), "opened": text}
    client.post(url, data)
    assert "has changed since" in client.post(url, data).text
    draft_pasted_items()
    assert stock() == {"Tent": ("draft", 60), "Stove": ("draft", 15)}
    assert descriptions() == ["Tent $60\nIt sleeps two.", "Stove $15\nWorks well."]
