from market.content.models import Policy

DEFAULT_POLICIES = {
    "payment": (
        "You pay the seller when you pick the item up, in whichever way the two of you agree. "
        "Nothing is charged on this site."
    ),
    "delivery": (
        "Items are picked up in person. After you reserve one, you and the seller agree a time "
        "and place on the order's page."
    ),
    "returns": (
        "Look the item over before you pay. You can cancel an order at any time before pickup; "
        "after that, a return is between you and the seller."
    ),
    "fees": "There are no fees, for buyers or for sellers.",
    "help": (
        "Tell the chat what you are looking for, what you want to sell, or how you would like "
        "the page to look. Nothing is bought or published until you confirm it."
    ),
}


def policy_text(topic: str) -> str:
    own = Policy.objects.filter(topic=topic).values_list("text", flat=True).first()
    return own or DEFAULT_POLICIES[topic]
