from decimal import Decimal

import pytest

from market.core.errors import Refused
from market.moderation.queries import disputes_for
from market.moderation.services import remove_listing
from market.notices.models import Mail
from market.trade.services.checkout import Shipping
from market.trade.services.orders import judge_order
from market.trade.services.payment import set_instructions
from market.trade.services.reviews import write_review
from tests.market.samples import make_listing, make_order, status_of


@pytest.mark.parametrize(
    ("decision", "outcome"),
    [("cancel", ("cancelled", "withdrawn")), ("complete", ("completed", "sold"))],
)
def test_the_operator_decides_a_dispute(admin_client, seller, new_mail, decision, outcome):
    set_instructions(seller=seller, text="Account 123")
    order = make_order(
        make_listing(shipping_price=5),
        shipping=Shipping("1 Elm Row", Decimal(5)),
        payment="instructions",
        steps=["accept", "hand_over", "dispute"],
    )
    url = f"/admin/trade/order/{order.pk}/change/"
    page = admin_client.get(url)
    assert "Broken" in page.text
    assert "Elm Row" not in page.text and "Account 123" not in page.text
    history = page.context["inline_admin_formsets"][0].formset
    data = {field.html_name: field.value() for field in history.management_form}
    data |= {form["id"].html_name: form.instance.pk for form in history}
    new_mail()
    admin_client.post(url, data | {"decision": decision, "reason": "The photos show it."})
    assert (status_of(order), status_of(order.listing)) == outcome
    assert (order.events.last().by, order.events.last().note) == ("operator", "The photos show it.")
    assert [name for name, _ in new_mail()] == ["buyer", "seller"]
    assert "The photos show it." in admin_client.get(url).text


def test_no_order_is_decided_without_a_reason_or_deleted_while_open(admin_client, admin_user):
    order = make_order(steps=["accept", "dispute"])
    for action in ("delete_selected", "cancel", "complete"):
        chosen = {"action": action, "_selected_action": order.pk, "post": "yes"}
        admin_client.post("/admin/trade/order/", chosen)
    with pytest.raises(Refused, match="Give a reason"):
        judge_order(order=order, operator=admin_user, step="cancel", reason=" ")
    assert status_of(order) == "disputed"


@pytest.mark.parametrize("side", ["buyer", "seller"])
def test_staff_decide_nothing_about_their_own_deal(admin_client, admin_user, side):
    def deal(*steps):
        listing = make_listing(**{"seller": admin_user} if side == "seller" else {})
        return make_order(listing, "admin" if side == "buyer" else "buyer", steps=steps)

    order = deal("accept", "dispute")
    url = f"/admin/trade/order/{order.pk}/change/"
    assert "other staff must decide" in admin_client.get(url).text
    assert admin_client.post(url, {"decision": "cancel", "reason": "Mine"}).status_code == 403
    with pytest.raises(Refused, match="other staff"):
        judge_order(order=order, operator=admin_user, step="cancel", reason="Mine")
    with pytest.raises(Refused, match="other staff"):
        remove_listing(moderator=admin_user, listing=order.listing, note="Mine")
    assert (status_of(order), disputes_for(admin_user)) == ("disputed", 0)
    assert not Mail.objects.filter(subject__startswith="Dispute to decide").exists()

    done = deal("accept", "complete")
    other = done.seller if side == "buyer" else done.buyer
    review = write_review(order=done, author=other, rating=1, text="Rude")
    assert "Rude" not in admin_client.get("/admin/trade/review/").text
    admin_client.post(f"/admin/trade/review/{review.pk}/change/", {"hidden": "on"})
    admin_client.post(f"/admin/trade/order/{done.pk}/delete/", {"post": "yes"})
    assert not done.reviews.get().hidden
