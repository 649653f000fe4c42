from django.urls import path

from market.trade.views import checkout, offers, orders, payment

app_name = "trade"

urlpatterns = [
    path("listings/<int:pk>/checkout/", checkout.checkout, name="checkout"),
    path("listings/<int:pk>/offer/", offers.make, name="offer"),
    path("offers/", offers.offer_list, name="offers"),
    path("offers/<int:pk>/", offers.negotiation, name="negotiation"),
    path("orders/", orders.order_list, name="orders"),
    path("orders/<int:pk>/", orders.order, name="order"),
    path("getting-paid/", payment.instructions, name="payment"),
]
