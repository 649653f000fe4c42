from django.urls import path, re_path

from market.browsing.views import browse, places
from market.content import views as content
from market.listings.views import catalog, photos, sellers
from market.look.urls import urlpatterns as look_urls
from market.selling.views import changes, listing_form, renewal

app_name = "market"

urlpatterns = [
    path("", catalog.home, name="home"),
    path("browse/", browse.browse, name="browse"),
    path("help/", content.how_it_works, name="help"),
    path("pages/<slug:slug>/", content.page, name="page"),
    path("listings/<int:pk>/", catalog.listing, name="listing"),
    path("listings/<int:pk>/viewed/", catalog.viewed, name="viewed"),
    path("listings/<int:pk>/edit/", listing_form.edit, name="edit"),
    path("listings/<int:pk>/status/", changes.move, name="move"),
    path("listings/<int:pk>/change/", changes.change, name="change"),
    path("listings/<int:pk>/delete/", changes.delete, name="delete"),
    path("sell/", listing_form.sell, name="sell"),
    path("sell/photos/", photos.upload, name="upload"),
    path("sell/suggestions/", listing_form.suggestions, name="suggestions"),
    path("places/", places.suggestions, name="places"),
    path("places/here/", places.here, name="here"),
    path("places/forget/", places.forget, name="forget_place"),
    path("compare/", catalog.compare, name="compare"),
    path("dashboard/", sellers.dashboard, name="dashboard"),
    path("my-listings/", sellers.my_listings, name="my_listings"),
    path("renew/<token>/", renewal.renew, name="renew"),
    path("people/<int:pk>/", sellers.profile, name="profile"),
    re_path(rf"^photos/(?P<name>{photos.NAME})\Z", photos.photo, name="photo"),
    *look_urls,
]
