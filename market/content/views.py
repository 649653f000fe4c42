from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from market.content.models import Policy
from market.content.queries import policy_texts


@require_safe
def how_it_works(request: HttpRequest) -> HttpResponse:
    texts = policy_texts()
    topics = [(topic, texts[topic]) for topic in Policy.Topic]
    return render(request, "market/help.html", {"topics": topics})
