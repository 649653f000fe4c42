from django.urls import path

from market.importing import views

app_name = "importing"

urlpatterns = [
    path("imports/", views.start, name="start"),
    path("imports/export/", views.download, name="export"),
    path("imports/<int:pk>/", views.detail, name="import"),
    path("imports/<int:pk>/progress/", views.progress, name="progress"),
    path("imports/<int:pk>/cancel/", views.cancel, name="cancel"),
]
