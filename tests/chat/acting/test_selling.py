from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.urls import reverse
from django.utils import timezone

from chat import router
from chat.actions import Sell
from chat.local.catalog import visitor_message
from chat.service import handle_button, handle_chat
from chat.tiers import Choice
from market.content.models import SiteSettings
from market.listings.models import Listing
from market.search import embed_pending
from tests.market.samples import make_listing, make_offer, make_order, make_user, status_of

PS5 = (
    "sell PS5 | condition like new | price 320 | place Riverside | shipping 12,50 | note two pads",
    "selling my PS5, barely used, 320, pickup in Riverside or 12,50 to post, two pads",
)


@pytest.fixture
def seller(talk, client):
    talk.visitor.user = make_user("sam")
    client.force_login(talk.visitor.user)
    return talk.visitor.user


@pytest.fixture
def trek(seller):
    return make_listing("Trek FX hybrid bike", "320", seller=seller, description="New tyres.")


def form_at(client, url):
    form = client.get(url, follow=True).context["form"]
    return {
        field.name: field.value() for field in form if field.value() and field.name != "category"
    }


def sell_page(**typed):
    return f"/sell/?{urlencode(typed)}"


def filled(talk, action, page):
    talk._monkeypatch.setitem(router.TIERS, "given", lambda question: Choice("local", (action,)))
    return handle_chat(visitor=talk.visitor, message="so", page=page, tiers=("given",)).filled


def test_all_that_was_said_reaches_the_form_and_nothing_is_published(talk, client):
    said = talk(*PS5)
    assert form_at(client, said.go_to) == {
        "title": "PS5",
        "price": "320",
        "condition": "like_new",
        "pickup_place": "Riverside",
        "shipping_price": "12.50",
        "description": "Two pads.",
    }
    assert (said.cards, Listing.objects.count()) == ([], 28)


def test_it_all_lasts_through_signing_in(talk, client):
    url = talk(*PS5).go_to
    typed = form_at(client, url)
    back = client.post(url, typed).url.partition("next=")[2].replace("%3F", "?").replace("%3D", "=")
    client.force_login(make_user("sam"))
    assert form_at(client, back) == typed


@pytest.mark.parametrize("title", ["iPhone 12 64GB", "Lamp & shade #2", "<b>Røde</b> 100%"])
def test_a_title_arrives_whole(talk, client, title):
    assert form_at(client, talk(f"sell {title}").go_to) == {"title": title}


def test_an_edit_changes_only_what_it_names_and_reports_the_whole_form(talk, client):
    before = form_at(client, talk(*PS5).go_to)
    said = talk("edit | price 300 | shipping no | note boxed", "make it 300, no posting, boxed")
    del before["shipping_price"]
    assert form_at(client, said.go_to) == before | {
        "price": "300",
        "description": "Two pads.\nBoxed.",
    }
    assert [said.action[name] for name in ("title", "price", "ships")] == ["PS5", "300.00", False]


@pytest.mark.parametrize(
    ("roles", "title"),
    [
        ("drop Canon | with Nikon", "Nikon camera 64GB, boxed"),
        ("drop 64gb | with 128GB", "Canon camera 128GB, boxed"),
        ("drop Canon | with Nikon camera", "Nikon camera 64GB, boxed"),
        ("drop boxed", "Canon camera 64GB"),
        ("with with a strap", "Canon camera 64GB, boxed with a strap"),
        ("drop red | with black", "Canon camera 64GB, boxed black"),
        ("with canon", "Canon camera 64GB, boxed"),
        ("drop Canon camera 64GB, boxed", "Canon camera 64GB, boxed"),
    ],
)
def test_a_correction_of_the_title_keeps_its_other_words(talk, client, roles, title):
    talk("sell Canon camera 64GB, boxed | price 90")
    assert form_at(client, talk(f"edit | {roles}").go_to) == {"title": title, "price": "90"}


def test_an_edit_that_changes_nothing_reads_the_form_back(talk):
    talk("sell oak desk | price 80 | note obo")
    expected = "The form has the title “Oak desk”, a price of $80 and “obo” in the description."
    assert talk("edit").text.startswith(expected)


def test_a_sum_after_selling_is_never_an_offer_on_an_earlier_card(talk):
    talk("search sofa")
    talk("sell couch | price 180")
    assert talk("offer it | at 160").types == ["none"]
    assert talk("price it | at 160").action["title"] == "couch"
    assert talk("price couch | off 10%").action["price"] == "144.00"


def test_a_foreign_sum_fills_no_price_and_the_answer_does(talk):
    said = talk("sell bike | price 80", "sell my bike for €80")
    assert (said.action["price"], said.go_to) == (None, None)
    assert talk("edit | price 90").go_to == "/sell/?title=Bike&price=90"


def test_shipping_with_no_cost_is_asked_for_and_not_made_free(talk):
    said = talk("sell lamp | shipping yes")
    assert "Say what shipping costs, such as “shipping 10”." in said.text
    assert "shipping" not in said.go_to


def test_a_form_that_was_left_is_not_opened_again_by_an_edit(talk):
    talk("sell lamp | price 5")
    said = talk("edit | price 9", page="/")
    assert (said.types, said.go_to) == (["none"], None)


def test_two_things_get_a_form_each(talk):
    said = talk("sell desk | price 40\nsell oak desk | price 90")
    assert [each["url"] for each in said.json["actions"]] == [
        "/sell/?title=Desk&price=40",
        "/sell/?title=Oak+desk&price=90",
    ]


def test_a_link_stays_short_enough_for_the_server(talk):
    said = talk(f"sell vase | note {'陶' * 450}")
    assert said.go_to == "/sell/?title=Vase"
    assert "too long" in said.text


def test_the_model_is_told_of_the_open_form_whatever_came_before(talk, monkeypatch):
    talk("search sofa", page=sell_page(title="Lamp"))
    told = []

    def listen(question):
        told.append(visitor_message(question))
        return Choice("local", ())

    monkeypatch.setitem(router.TIERS, "given", listen)
    handle_chat(
        visitor=talk.visitor, message="9", page=sell_page(title="Brass lamp"), tiers=("given",)
    )
    assert told == ["SELLING: Brass lamp\nVISITOR: 9"]


def test_only_the_changed_fields_go_to_the_open_form(talk):
    page = sell_page(title="Trek bike", price="abc", description="Mine.\nRed.")
    assert filled(talk, Sell(price=9, notes=("red", "a bell"), edit=True), page) == {
        "price": "9",
        "description": "A bell.",
    }
    assert filled(talk, Sell(title="bike", ships=False), page) == {"shipping_price": ""}
    assert filled(talk, Sell(title="bike"), sell_page(price="5")) == {"title": "Bike"}


@pytest.mark.parametrize("other", ["sofa", "bike helmet", "red bike"])
def test_another_thing_does_not_overwrite_the_open_form_until_they_say_so(talk, other):
    page = sell_page(title="Trek bike", price="90")
    assert filled(talk, Sell(title=other, price=5), page) == {}
    turn = talk.visitor.turns.get()
    assert "I left your form for “Trek bike” as it is" in turn.reply
    pressed = handle_button(visitor=talk.visitor, button=f"{turn.pk}-1", page=page)
    assert pressed.filled == {"title": other.capitalize(), "price": "5"}


def test_a_new_price_for_the_listing_being_edited_goes_into_its_form(talk, trek):
    said = talk("price Trek | off 20", page=f"/listings/{trek.pk}/edit/?price=300")
    assert (said.types, said.action["price"]) == (["sell"], "280.00")


def test_an_edit_beside_their_own_listing_opens_its_form_and_saves_nothing(talk, trek, client):
    said = talk("edit | condition fair | note a dent", viewing=trek.pk)
    assert form_at(client, said.go_to) == {
        "title": trek.title,
        "price": "320",
        "condition": "fair",
        "description": "New tyres.\nA dent.",
    }
    assert "not saved yet: Description, Condition." in client.get(said.go_to).text
    assert Listing.objects.get(pk=trek.pk).condition == ""
    opened = client.get(said.go_to).context["opened"]
    client.post(said.go_to, form_at(client, said.go_to) | {"opened": opened})
    assert Listing.objects.get(pk=trek.pk).condition == "fair"


def test_someone_elses_form_tells_nothing_of_their_draft(talk, seller):
    draft = make_listing("Secret ring", status="draft")
    said = talk("edit | price 5", page=f"/listings/{draft.pk}/edit/")
    assert (said.types, "Secret" in str(said.json)) == (["none"], False)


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


def test_a_reduction_beside_the_form_is_taken_off_its_price(talk):
    talk("sell desk | price 50")
    assert talk("price it | off 10").go_to == "/sell/?title=Desk&price=40"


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


def test_a_price_is_suggested_from_other_peoples_listings_and_sales(talk, seller):
    make_listing("Sea kayak", "9000", seller=seller)
    make_listing("Red kayak", "8000", seller=seller, status="sold")
    make_listing("Touring kayak", "300")
    make_listing("Fishing kayak", "400")
    make_listing("Roof rack for kayak", "15", status="sold")
    make_listing("Blue kayak", "7000", status="withdrawn")
    sold = make_listing("Green kayak", "250")
    order = make_order(sold, steps=("accept", "complete"))
    type(order).objects.update(price=177)
    embed_pending()
    said = talk("value kayak")
    assert said.text == (
        "For “kayak” I saw 2 similar listings and 1 sale. The listings ask $300 to $400. "
        "What sold was last listed at $250. Around $300 is typical, before condition and age."
    )
    assert said.go_to is None
    assert talk.press(said, "Ask $300").go_to == "/sell/?title=Kayak&price=300"


def test_a_thing_is_priced_by_its_own_make_before_its_kind(talk):
    assert "1 similar listing and no sales. The listing asks $480." in talk("value Trek bike").text


def test_a_thing_is_priced_by_its_own_model_whatever_else_its_title_says(talk):
    for title, price in {"iPhone 7 128GB": 90, "iPhone 12 32GB unlocked": 300}.items():
        make_listing(title, price)
    embed_pending()
    assert "The listing asks $90." in talk("value iPhone 7 32GB unlocked").text


def test_with_no_name_it_is_the_form_that_is_valued(talk):
    assert talk("value").types == ["none"]
    assert "no similar listings and no sales" in talk("value", page=sell_page(title="Harp")).text
    assert "1 similar listing and no sales" in talk("value", page=sell_page(title="Sofa")).text


def test_offers_that_wait_are_counted(talk, trek):
    assert talk("open offers").text.startswith("No offers on your listings wait")
    make_offer(trek)
    make_offer(make_listing(), buyer="sam")
    said = talk("open offers")
    assert said.go_to == "/offers/"
    assert "1 offer on your listings waits for your answer. 1 of your own waits" in said.text
