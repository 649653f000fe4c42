import pytest
from django.utils import timezone

from market.accounts.models import Visitor
from market.accounts.visitors import new_visitor
from market.core.errors import Refused
from market.jobs import tidy_uploads
from market.listings import photos
from market.listings.models import Photo
from market.listings.photos import set_photos, store_photo
from tests.market.samples import make_listing, make_user, upload

pytestmark = pytest.mark.django_db


def stored(visitor=None):
    return store_photo(uploader=visitor or new_visitor(), upload=upload())


def test_abandoned_photos_are_deleted_with_their_files(
    settings, django_capture_on_commit_callbacks
):
    published, _abandoned = stored(), stored()
    set_photos(listing=make_listing(), photos=[published])
    Photo.objects.update(created_at=timezone.now() - photos.WAITING_LIFE)
    with django_capture_on_commit_callbacks(execute=True):
        fresh = stored()
        tidy_uploads()
    assert set(Photo.objects.all()) == {published, fresh}
    assert len(list(settings.MEDIA_ROOT.rglob("*.jpg"))) == 4


def test_a_visitors_oldest_unsaved_photos_make_room(monkeypatch):
    monkeypatch.setattr(photos, "MAX_WAITING_PER_VISITOR", 2)
    someone_elses, visitor = stored(), new_visitor()
    own = [stored(visitor) for _ in range(3)]
    assert set(Photo.objects.all()) == {someone_elses, *own[1:]}


def test_a_photo_goes_to_one_listing_only():
    photo = stored()
    set_photos(listing=make_listing(), photos=[photo])
    with pytest.raises(Refused, match="already saved"):
        set_photos(listing=make_listing(), photos=[photo])


def test_signed_out_uploads_share_a_limit_that_signing_in_lifts(monkeypatch):
    monkeypatch.setattr(photos, "MAX_WAITING_SIGNED_OUT", 1)
    stored()
    with pytest.raises(Refused, match="sign in"):
        stored()
    assert stored(Visitor.objects.create(user=make_user("sam"))).pk
