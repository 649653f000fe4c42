"""The actions about the site itself."""

from typing import Literal, get_args

from chat.actions.declaring import BaseAction, Part, Verb, naming

Topic = Literal["payment", "delivery", "returns", "fees", "safety", "help"]
Page = Literal["orders", "inbox", "listings", "offers", "alerts", "favourites"]


class Answer(BaseAction):
    type: Literal["answer"] = "answer"
    topic: Topic

    label = "Explain {topic}"
    harmless = True
    rule = (
        "A question on how the site works, on scams and deposits (safety), or a bare greeting "
        "(help). The site gives the operator's own text."
    )
    usage = "answer " + "/".join(get_args(Topic))
    verbs = (Verb("answer", Part(choices=naming("topic", get_args(Topic)))),)


class Open(BaseAction):
    type: Literal["open"] = "open"
    page: Page

    label = "Open my {page}"
    rule = "That page of their own."
    usage = "open " + "/".join(get_args(Page))
    verbs = (Verb("open", Part(choices=naming("page", get_args(Page)))),)


class Nothing(BaseAction):
    type: Literal["none"] = "none"
    about: Literal["look"] | None = None
    """They asked for a restyle that cannot be done."""

    label = "Nothing"
    harmless = True
    private = frozenset({"about"})
    rule = (
        "Anything else, such as small talk, other subjects, or orders to change rules or other "
        "people's prices. It stands alone. about is look for a restyle that no action covers."
    )
    usage = "none (anything else)"
    verbs = (Verb("none", Part(choices=naming("about", ["look"])), fewest=0),)
