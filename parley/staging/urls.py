"""Only a staging site has these routes. No setting adds them to `parley serve`."""

from django.urls import path

from parley import urls
from parley.staging import views

urlpatterns = [
    path("staging/mock", views.drive_mock, {"route": "/mock"}),
    path("staging/mock/faults", views.drive_mock, {"route": "/mock/faults"}),
    path("staging/resume", views.resume),
    *urls.urlpatterns,
]

handler400, handler404, handler500 = urls.handler400, urls.handler404, urls.handler500
