from django.urls import path

from market.watching import views

app_name = "watching"

urlpatterns = [
    path("saved/", views.favourites, name="favourites"),
    path("saved/alerts/", views.alerts, name="alerts"),
    path("saved/searches/", views.searches, name="searches"),
    path("saved/searches/new/", views.save_search, name="save_search"),
    path("saved/searches/<int:pk>/delete/", views.delete_search, name="delete_search"),
    path("listings/<int:pk>/favourite/", views.favourite, name="favourite"),
    path("listings/<int:pk>/unfavourite/", views.unfavourite, name="unfavourite"),
]
