"""The actions on other people's listings, and on offers."""

from functools import partial
from typing import Literal, get_args

from chat.actions.declaring import LISTING, ByCode, ListingAction, Money, Part, Verb
from chat.language.addressing import FRAMES, as_draft, as_terms, to_the_seller

MAX_COMPARED = 4
Fact = Literal["price", "place", "shipping", "condition", "available", "seller", "worth"]
Response = Literal["accept", "decline", "counter", "withdraw"]

_BID = Part("amount", "amount", convert=lambda amount: amount or None, may_be_free=False)
_RAISE = Part("up", "amount", may_be_free=False)
_TERMS = Part("terms", "span", convert=as_terms)
OFF = Part("off", "span")
QUESTION = Part("question", "span")


class Show(ListingAction):
    type: Literal["show"] = "show"
    question: str = ""
    """Empty when they only want to see it."""
    facts: tuple[Fact, ...] = ()
    """The fields that answer the question. With none, the listing's text must."""
    rank: Literal["least", "most"] | None = None
    measure: str = ""
    again: bool = False
    """Their last question, put to another listing."""
    answered: ByCode[bool | None] = None

    label = "Tell me about {refs}"
    harmless = True
    private = frozenset({"question", "facts", "rank", "measure", "again"})
    rule = (
        "More about a listing, or a question on it; the site answers from the listing. question: "
        "their question as typed and without what stands around it, since the seller may get it; "
        "empty when they only want to see it. facts: the fields that they ask for; worth is "
        "whether its price is fair. For “which has the lowest mileage?”, refs is them, rank is "
        "least and measure is mileage. Set again when they put their last question to another "
        "listing: “and the second?”"
    )
    usage = "show X, check X (a question on it). Roles: again, asks, " + ", ".join(get_args(Fact))
    verbs = (
        Verb("show", LISTING),
        Verb(
            "check",
            LISTING,
            roles={fact: Part(sets={"facts": fact}) for fact in get_args(Fact)}
            | {rank: Part("measure", "span", sets={"rank": rank}) for rank in ("least", "most")}
            | {"again": Part(sets={"again": True}), "asks": QUESTION},
            whole="asks",
        ),
    )

    def for_the_seller(self) -> tuple[str, ...]:
        """What to offer, or whether the price is fair, is no question for them."""
        return () if "worth" in self.facts else as_draft(self.question)


class Compare(ListingAction):
    type: Literal["compare"] = "compare"

    label = "Compare {refs}"
    harmless = True
    rule = f"2 to {MAX_COMPARED} listings, side by side."
    usage = "compare X | X"
    verbs = (Verb("compare", LISTING, most=MAX_COMPARED),)


class Checkout(ListingAction):
    type: Literal["checkout"] = "checkout"

    label = "Buy {refs}"
    rule = "They have decided to buy one particular listing at its price. Interest alone is show."
    usage = "buy X"
    verbs = (Verb("buy", LISTING),)


class Offer(ListingAction):
    type: Literal["offer"] = "offer"
    amount: Money | None = None
    off: str | None = None
    """A reduction as typed: "20", "10%" or "half"."""
    up: Money | None = None
    terms: str | None = None

    label = "Make an offer on {refs}"
    private = frozenset({"off", "up", "terms"})
    rule = (
        "They haggle over a listing. amount: the sum that they would pay now, never the asking "
        "price, a year or an earlier hope, and null if they name none. off: a reduction as typed, "
        "such as 10%. up: what they add to their last offer. terms: what the seller must do or "
        "include for that sum, in their words and addressed to the seller: “If you deliver.”"
    )
    usage = "offer X | at AMOUNT"
    verbs = (Verb("offer", LISTING, roles={"at": _BID, "off": OFF, "up": _RAISE, "terms": _TERMS}),)


class Message(ListingAction):
    type: Literal["message"] = "message"
    draft: tuple[str, ...] = ()
    """Sentences to the seller."""
    also: bool = False

    label = "Ask the seller about {refs}"
    private = frozenset({"draft", "also"})
    rule = (
        "They tell you to write to its seller. draft: what they want said, in their own words "
        "and addressed to the seller. Leave out all that was meant for you, such as their limit. "
        "Set also when it is to be added to their last draft."
    )
    usage = "ask X (message its seller). Roles: " + ", ".join(FRAMES)
    verbs = (
        Verb(
            "ask",
            LISTING,
            roles={
                frame: Part("draft", "span", convert=partial(to_the_seller, frame))
                for frame in FRAMES
            }
            | {"also": Part(sets={"also": True})},
        ),
    )


class Respond(ListingAction):
    """Its `refs` say which offer: by the listing, the person or the sum."""

    type: Literal["respond"] = "respond"
    response: Response
    amount: Money | None = None

    label = "Answer the offer: {response}"
    rule = (
        "They answer an offer that was made, or take back their own. refs: their words for which "
        "one, if any. amount: the sum of a counter-offer."
    )
    usage = "accept, decline, withdraw, counter | at AMOUNT (an offer)"
    verbs = tuple(
        Verb(
            response,
            LISTING,
            fewest=0,
            roles={"at": _BID} if response == "counter" else {},
            sets={"response": response},
        )
        for response in get_args(Response)
    )


class Pick(ListingAction):
    """It stands for the action that waits on the chat's question, and is never reported itself."""

    type: Literal["pick"] = "pick"

    label = "Go ahead with {refs}"
    harmless = True
    rule = (
        "They only answer the site's question in WAITING: with a yes, or with refs that say which "
        "of its listings. The site then does what was waiting. “Send it” is a yes too."
    )
    usage = "yes, pick X (which one)"
    verbs = (Verb("yes", sets={"refs": ("it",)}), Verb("pick", LISTING))
