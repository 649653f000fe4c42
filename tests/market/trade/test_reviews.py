import pytest

from market.core.errors import Refused
from market.trade.models import Review
from market.trade.queries import Rating, rating_of
from market.trade.services.reviews import write_review
from tests.market.samples import make_order

COMPLETED = ["accept", "complete"]


def test_reviews_are_blind_until_both_are_written(client, buyer, seller):
    order = make_order(steps=COMPLETED)
    write_review(order=order, author=buyer, rating=2, text="Came <late>")
    client.force_login(seller)
    pages = (order.get_absolute_url(), f"/people/{seller.pk}/")
    assert not any("Came" in client.get(page).text for page in pages)
    assert rating_of(seller).count == 0
    client.post(order.get_absolute_url(), {"step": "review", "rating": "5"})
    assert all("Came &lt;late&gt;" in client.get(page).text for page in pages)
    assert (rating_of(seller), rating_of(buyer)) == (Rating(2, 1), Rating(5, 1))


def test_a_lone_review_appears_when_it_can_no_longer_be_answered(buyer, seller, wait):
    order = make_order(steps=COMPLETED)
    write_review(order=order, author=buyer, rating=4)
    wait(days=14)
    assert rating_of(seller) == Rating(4, 1)
    with pytest.raises(Refused, match="14 days"):
        write_review(order=order, author=seller, rating=1)
    Review.objects.update(hidden=True)
    assert rating_of(seller).count == 0


@pytest.mark.parametrize("steps", [["accept", "hand_over"], ["cancel"]])
def test_only_a_completed_order_is_reviewed(buyer, steps):
    with pytest.raises(Refused, match="once completed"):
        write_review(order=make_order(steps=steps), author=buyer, rating=5)


def test_each_side_reviews_once(buyer):
    order = make_order(steps=COMPLETED)
    with pytest.raises(Refused, match="1 to 5"):
        write_review(order=order, author=buyer, rating=6)
    write_review(order=order, author=buyer, rating=5)
    with pytest.raises(Refused, match="already"):
        write_review(order=order, author=buyer, rating=5)
