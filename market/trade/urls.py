from django.urls import path

from market.trade import views

app_name = "trade"

urlpatterns = [
    path("listings/<int:pk>/checkout/", views.checkout, name="checkout"),
    path("orders/", views.order_list, name="orders"),
    path("orders/<int:pk>/", views.order, name="order"),
    path("orders/<int:pk>/status/", views.advance, name="advance"),
]
