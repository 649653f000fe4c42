from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from market.content.models import Policy
from market.content.queries import pages_for, policy_texts, settings_for
from market.core.http import visiting_user


@require_safe
def how_it_works(request: HttpRequest) -> HttpResponse:
    texts = policy_texts()
    topics = [(topic, texts[topic]) for topic in Policy.Topic]
    return render(request, "market/help.html", {"topics": topics})


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    shown = get_object_or_404(pages_for(visiting_user(request), settings_for(request)), slug=slug)
    if shown.get_absolute_url() != request.path:
        return redirect(shown)
    return render(request, "content/page.html", {"shown": shown})
