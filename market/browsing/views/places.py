"""What the place fields ask for as they are filled in."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from market.accounts.visitors import existing_visitor, remember_place
from market.core.http import go_back
from market.core.text import one_line
from market.listings import places
from market.listings.models import MAX_PLACE


class PositionForm(forms.Form):
    latitude = forms.FloatField(min_value=-90, max_value=90)
    longitude = forms.FloatField(min_value=-180, max_value=180)


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    typed = one_line(request.GET.get("near") or request.GET.get("pickup_place", ""))[:MAX_PLACE]
    labels = [place.label for place in places.suggest(typed)]
    return render(request, "market/_places.html", {"places": labels})


@require_POST
def here(request: HttpRequest) -> HttpResponse:
    """The town at the browser's position, which is posted so that no access log keeps it."""
    form = PositionForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": "That is not a position."}, status=400)
    if town := places.town_at(**form.cleaned_data):
        return JsonResponse({"place": town.label})
    return JsonResponse({"error": "We know no town near you. Type one instead."}, status=404)


@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    if visitor := existing_visitor(request):
        remember_place(visitor=visitor, place=None)
    return go_back(request, reverse("market:browse"))
