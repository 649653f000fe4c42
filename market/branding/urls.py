from django.urls import path

from market.branding import views

app_name = "branding"

urlpatterns = [
    path("site/<slug:picture>.png", views.picture, name="picture"),
    path("site/icon.svg", views.mark, name="mark"),
    path("manifest.webmanifest", views.manifest, name="manifest"),
]
