from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from market.content.models import SiteSettings
from market.listings.models import Listing
from tests.chat.acting.forms import form_at
from tests.market.samples import make_listing, make_offer, make_order, make_user, status_of


@pytest.mark.parametrize(("command", "price"), [("at 280", "280"), ("off 10%", "288")])
def test_a_price_changes_once_it_is_confirmed(talk, trek, client, command, price):
    said = talk(f"price Trek | {command}")
    assert f"“Trek FX hybrid bike” from $320 to ${price}" in said.text
    assert form_at(client, said.go_to) == {"price": price}
    assert Listing.objects.get(pk=trek.pk).price == 320
    client.post(said.go_to, {"price": price})
    assert Listing.objects.get(pk=trek.pk).price == int(price)


@pytest.mark.parametrize(
    ("verb", "before", "after"),
    [
        ("sold", "active", "sold"),
        ("remove", "active", "withdrawn"),
        ("relist", "withdrawn", "active"),
    ],
)
def test_a_move_is_made_once_it_is_confirmed(talk, seller, client, verb, before, after):
    shelf = make_listing("Pine bookshelf", seller=seller, status=before)
    page = client.get(talk(f"{verb} shelf").go_to)
    assert status_of(shelf) == before
    url = reverse("market:move", args=[shelf.pk])
    assert f'action="{url}"' in page.text
    client.post(url, {"move": page.context["move"].name})
    assert status_of(shelf) == after
    assert verb == "relist" or talk(f"{verb} it").text.endswith("already.")


def test_relisting_what_is_on_sale_renews_it_once_that_is_confirmed(talk, trek, client):
    earlier = timezone.now() - timedelta(days=20)
    Listing.objects.filter(pk=trek.pk).update(renewed_at=earlier)
    said = talk("relist Trek")
    assert said.text.startswith("Confirm to renew “Trek FX hybrid bike”.")
    page = client.get(said.go_to)
    assert "Renew it?" in page.text and "for 60 days from now" in page.text
    assert Listing.objects.get(pk=trek.pk).renewed_at == earlier
    client.post(reverse("market:move", args=[trek.pk]), {"move": page.context["move"].name})
    assert Listing.objects.get(pk=trek.pk).renewed_at > earlier + timedelta(days=19)

    SiteSettings.objects.create(listing_days=0)
    assert talk("relist Trek").text == "“Trek FX hybrid bike” is for sale already."
    assert client.get(said.go_to).url == trek.get_absolute_url()


def test_the_confirmation_says_that_offers_will_end(talk, trek, client):
    make_offer(trek)
    assert "1 open offer on it will end" in client.get(talk("sold bike").go_to).text


def test_only_their_own_listings_can_be_managed(talk):
    sofa = Listing.objects.get(sku="sofa")
    assert talk("sold sofa").text == "Sign in to change a listing of your own."
    talk.visitor.user = make_user("sam")
    make_listing("Wool coat", seller=talk.visitor.user)
    assert talk("sold sofa").text == "I can't find a listing of yours called “sofa”."
    for ref in ("it", f"L{sofa.pk}"):
        said = talk(f"remove {ref}", viewing=sofa.pk)
        assert (said.text, said.go_to) == ("You can change only your own listings.", None)


def test_an_unclear_name_is_a_question_that_keeps_the_change(talk, trek, seller):
    make_listing("Kids bike", "40", seller=seller)
    make_listing("Old bike", "10", seller=seller, status="sold")
    asked = talk("price bike | at 30")
    assert asked.buttons == ["Kids bike ($40)", "Trek FX hybrid bike ($320)", "Your listings"]
    assert "from $40 to $30" in talk.press(asked, "Kids").text
    assert talk("remove kids jacket").go_to is None


@pytest.mark.parametrize("answer", ["second", "Trek", "320", "dearer"])
def test_a_typed_answer_says_which_of_their_listings(talk, trek, seller, answer):
    make_listing("Kids bike", "40", seller=seller, status="withdrawn")
    talk("price bike | at 30")
    assert "from $320 to $30" in talk(f"pick {answer}").text
    talk("price bike | at 30")
    assert "from $40 to $30" in talk("pick kids").text


def test_what_cannot_be_done_is_said(talk, trek, seller):
    assert "can't take “400” off $320" in talk("price Trek | off 400").text
    assert talk("price Trek").text == "What should the new price be?"
    make_order(trek)
    assert "is reserved" in talk("sold Trek").text
    draft = make_listing("Kettle", seller=seller, status="draft")
    Listing.objects.filter(pk=draft.pk).update(price=None)
    assert "“Kettle” to $5" in talk("price kettle | at 5").text
    assert "is a draft" in talk("sold kettle").text
    assert talk("remove kettle").go_to == reverse("market:delete", args=[draft.pk])


def test_offers_that_wait_are_counted(talk, trek):
    assert talk("open offers").text.startswith("No offers on your listings wait")
    make_offer(trek)
    make_offer(make_listing(), buyer="sam")
    said = talk("open offers")
    assert said.go_to == "/offers/"
    assert "1 offer on your listings waits for your answer. 1 of your own waits" in said.text
