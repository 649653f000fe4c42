from datetime import timedelta

from django.utils import timezone

from chat.jobs import forget_absent_visitors
from chat.models import Turn
from market.accounts.models import Visitor
from market.accounts.visitors import new_visitor
from tests.market.samples import make_user


def test_only_signed_out_visitors_who_have_long_been_silent_are_forgotten(db):
    silent, talking, member = new_visitor(), new_visitor(), new_visitor()
    Visitor.objects.filter(pk=member.pk).update(user=make_user("member"))
    Turn.objects.create(visitor=silent)
    for model in (Visitor, Turn):
        model.objects.update(created_at=timezone.now() - timedelta(days=181))
    recent, newcomer = Turn.objects.create(visitor=talking), new_visitor()
    forget_absent_visitors()
    assert set(Visitor.objects.all()) == {talking, member, newcomer}
    assert list(Turn.objects.all()) == [recent]
