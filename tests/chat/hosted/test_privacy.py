from chat.hosted.mock_replies import actions
from chat.service import handle_chat
from market.accounts.models import Visitor
from tests.market.samples import make_listing, make_offer, make_user


def test_no_name_or_address_in_a_reply_reaches_the_service(mock):
    def say(message, action):
        mock.script(actions(action))
        return handle_chat(visitor=visitor, message=message).turn.reply

    listing = make_listing(seller=make_user("marguerite"), pickup_place="14 Quince Walk")
    make_offer(listing, buyer="thaddeus")
    visitor, ref = Visitor.objects.create(user=listing.seller), f"L{listing.pk}"
    asked = {"type": "show", "refs": [ref], "question": "who, where", "facts": ["seller", "place"]}
    replies = say("who, where is the desk", asked)
    replies += say("accept the offer", {"type": "respond", "response": "accept"})
    say("thanks", {"type": "none"})
    sent = str([request.body for request in mock.requests])
    for private in ("marguerite", "thaddeus", "Quince"):
        assert private in replies and private not in sent
    assert f"site did: show {ref}" in sent
