import pytest
from django.contrib.auth.models import User
from django.db.models import F

from market.core.errors import Refused
from market.notices.models import Mail
from market.trade.models import OrderEvent
from market.trade.services.disputes import REMIND_AFTER, remind_operators
from market.trade.services.orders import advance_order, decide_order
from tests.market.samples import make_order


@pytest.fixture
def operator(db):
    return User.objects.create_superuser("operator", "operator@example.com")


def reminders(*, after_waiting=True):
    for model in (OrderEvent, Mail) if after_waiting else ():
        model.objects.update(created_at=F("created_at") - REMIND_AFTER)
    Mail.objects.update(state="sent")
    remind_operators()
    return [(mail.user.username, mail.subject) for mail in Mail.objects.filter(state="waiting")]


def test_a_dispute_needs_a_reason_and_calls_the_operator(operator, new_mail, buyer):
    order = make_order(steps=["accept"])
    new_mail()
    with pytest.raises(Refused, match="what went wrong"):
        advance_order(order=order, user=buyer, step="dispute", note=" \x00")
    advance_order(order=order, user=buyer, step="dispute", note="Never came")
    assert [name for name, _ in new_mail()] == ["seller", "operator"]


def test_the_operator_is_reminded_until_every_dispute_is_decided(operator):
    first, second = (make_order(steps=["accept", "dispute"]) for _ in range(2))
    assert reminders(after_waiting=False) == []
    assert reminders() == [("operator", "2 disputes have waited more than 3 days")]
    assert reminders(after_waiting=False) == []
    decide_order(order=first, step="cancel")
    assert reminders() == [("operator", "A dispute has waited more than 3 days")]
    decide_order(order=second, step="complete")
    assert reminders() == []


def test_an_operator_without_mail_sees_it_in_the_log_and_the_menu(db, client, caplog):
    client.force_login(User.objects.create_superuser("operator"))
    make_order(steps=["accept", "dispute"])
    assert reminders() == [] and "A dispute has waited" in caplog.text
    assert 'Moderation <span class="count">1<' in client.get("/help/").text
    assert "1 disputed order is waiting" in client.get("/moderation/").text
    User.objects.update(is_superuser=False)
    assert "disputed order" not in client.get("/moderation/").text
