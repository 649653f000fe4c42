"""Messages that lean on what came before, or on a catalog that has just changed."""

from e2e.support.goods import brand


def acted_on(answer):
    return [(action["type"], action.get("listings")) for action in answer["actions"]]


def test_from_a_search_by_a_comparison_to_the_cheaper_one(chat, stock, maker):
    wool, silk = stock["wool rug"]["id"], stock["silk rug"]["id"]
    shown = [card["id"] for card in chat.say(f"show me {maker} rugs")["cards"]]
    assert set(shown[:2]) == {wool, silk}
    assert acted_on(chat.say("compare the first two")) == [("compare", shown[:2])]
    assert acted_on(chat.say("I'll buy the cheaper one")) == [("checkout", [wool])]


def test_asking_for_more_goes_on_with_the_same_search(chat, stock, maker):
    first, more = chat.say(f"show me {maker} rugs"), chat.say("show me more")
    assert more["actions"] == first["actions"]
    assert not {card["id"] for card in first["cards"]} & {card["id"] for card in more["cards"]}


def test_it_is_the_listing_last_talked_about(chat, stock, maker):
    answer = chat.say(f"does the {maker} telescope come with a tripod?")
    assert "tripod" in answer["reply"]
    answer = chat.say("would they take 150 for it?")
    assert acted_on(answer) == [("offer", [stock["telescope"]["id"]])]
    assert answer["actions"][0]["amount"] == "150.00"


def test_a_new_listing_can_be_bought_and_a_withdrawn_one_cannot(chat, seller, publish):
    listing = publish(f"{brand()} metronome")
    wanted = ("checkout", [listing["id"]])
    assert acted_on(chat.say(f"I want to buy the {listing['title']}")) == [wanted]
    assert seller.get(f"/listings/{listing['id']}")["status"] == listing["status"]
    seller.post(f"/listings/{listing['id']}/moves", {"move": "withdraw"})
    assert wanted not in acted_on(chat.say(f"I want to buy the {listing['title']}"))
