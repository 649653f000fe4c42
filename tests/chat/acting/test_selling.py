import pytest

from chat import router
from chat.actions import Sell, Undo
from chat.local.catalog import visitor_message
from chat.service import handle_button, handle_chat
from chat.tiers import Choice
from market.listings.models import Listing
from tests.chat.acting.forms import form_at, sell_page
from tests.market.samples import make_listing, make_user

PS5 = (
    "sell PS5 | condition like new | price 320 | place Riverside | shipping 12,50 | note two pads",
    "selling my PS5, barely used, 320, pickup in Riverside or 12,50 to post, two pads",
)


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
    assert expected in talk("edit").text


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


def test_a_reduction_beside_the_form_is_taken_off_its_price(talk):
    talk("sell desk | price 50")
    assert talk("price it | off 10").go_to == "/sell/?title=Desk&price=40"


def test_the_form_outlasts_a_look_at_other_listings(talk):
    talk("sell desk | price 60")
    for command in ("price it | at 45", "sell | price 50", "edit | price 55"):
        talk("search desk")
        sale = talk(command).action
        assert (sale["title"], sale["price"]) == ("desk", f"{command[-2:]}.00")


@pytest.mark.parametrize(
    ("command", "notes"),
    [
        ("edit | drop smoke free", ["Honda engine, starts first pull"]),
        ("edit | drop engine", ["starts first pull", "smoke free home"]),
        ("edit | drop honda | with Toro", ["Toro engine, starts first pull", "smoke free home"]),
        ("edit | drop wheels", ["Honda engine, starts first pull", "smoke free home"]),
    ],
)
def test_the_description_is_corrected(talk, command, notes):
    talk("sell mower | note Honda engine, starts first pull | note smoke free home")
    sale = talk(command).action
    assert (sale["title"], sale["notes"]) == ("mower", notes)


@pytest.mark.parametrize(
    ("word", "left"), [("capo", "with case, tuned"), ("case", "with a capo, tuned")]
)
def test_one_thing_comes_out_of_a_list(talk, word, left):
    talk("sell guitar | note with case and a capo, tuned")
    assert talk(f"edit | drop {word}").action["notes"] == [left]


def test_a_form_with_no_title_asks_for_one(talk):
    assert talk("sell | price 40").text.endswith("what are you selling?")


def test_an_open_form_is_told_only_which_words_to_replace(talk):
    page = sell_page(title="Camry", description="One owner. 140,000 miles, clean title\nNew tyres")
    action = Sell(edit=True, loses="140,000", gains="145,000")
    assert filled(talk, action, page) == {
        "wrong_words": "140,000 miles, ",
        "right_words": "145,000 miles, ",
    }


def test_the_last_change_to_the_form_can_be_undone(talk, client):
    before = form_at(client, talk("sell fridge | price 100 | note small").go_to)
    assert "no change to take back" in talk("undo").text
    talk("edit | price 150 | place Leeds | note hums a bit")
    assert form_at(client, talk("undo").go_to) == before
    assert "no change to take back" in talk("undo").text


def test_an_undo_leaves_what_was_typed_in_the_open_form_since(talk):
    page = sell_page(title="Fridge", price="100", description="Small.")
    talk("edit | price 150 | place Leeds | note hums a bit", page=page)
    typed = {"title": "Bosch fridge", "description": "Small.\nHums a bit.\nClean."}
    assert filled(talk, Undo(), sell_page(**typed, price="150", pickup_place="York")) == {
        "price": "100",
        "wrong_words": "Hums a bit.",
        "right_words": "",
    }


def test_the_form_read_back_says_what_it_lacks(talk):
    talk("sell fridge | price 100")
    assert "It has no condition or place yet." in talk("edit").text


def test_a_suggested_price_stands_while_the_thing_is_described(talk):
    talk("sell bike")
    (price,) = talk("value").buttons
    talk("edit | note new chain")
    assert price == f"Ask ${talk('yes').action['price'].removesuffix('.00')}"


def test_a_note_with_another_number_corrects_the_first(talk, client):
    talk("sell bookcase | note 5 shelves | note 2 doors")
    assert form_at(client, talk("edit | note 4 shelves").go_to) == {
        "title": "Bookcase",
        "description": "4 shelves.\n2 doors.",
    }
    assert talk("edit | drop 7 | with 6").action["title"] == "bookcase"
