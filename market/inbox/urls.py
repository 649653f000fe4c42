from django.urls import path

from market.inbox import views

app_name = "inbox"

urlpatterns = [
    path("inbox/", views.thread_list, name="list"),
    path("inbox/<int:pk>/", views.thread, name="thread"),
    path("inbox/<int:pk>/newer/", views.newer, name="newer"),
    path("inbox/photos/<int:pk>/", views.photo, name="photo"),
    path("inbox/blocked/", views.blocked, name="blocked"),
    path("listings/<int:pk>/message/", views.write, name="write"),
    path("orders/<int:pk>/message/", views.about_order, name="about_order"),
    path("people/<int:pk>/block/", views.block, name="block"),
    path("people/<int:pk>/unblock/", views.unblock, name="unblock"),
]
