from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from chat.pile import queries
from chat.pile.forms import PasteForm, SplitForm
from chat.pile.models import Item, Pile
from chat.pile.services import pasting, reviewing, updating
from chat.pile.table import Table
from market.core import form_drafts
from market.core.errors import Refused
from market.core.forms import ids_in
from market.core.http import require_form_methods, signed_in_user, visiting_user
from market.core.money import currency_symbol
from market.listings.queries import last_place

SHOWN_PILES = 20


@require_form_methods
def paste(request: HttpRequest) -> HttpResponse:
    seller = visiting_user(request)
    if request.method != "POST":
        place = last_place(seller) if seller else ""
        form = PasteForm(initial=form_drafts.requested_draft(request) or {"pickup_place": place})
    elif (form := PasteForm(request.POST)).is_valid():
        if seller is None:
            messages.info(request, "Your list is kept. Sign in or sign up to make the drafts.")
            return form_drafts.sign_in_and_return(request, form.cleaned_data)
        try:
            pile = pasting.paste_pile(seller=seller, **form.cleaned_data)
        except Refused as refusal:
            form.add_error("text", str(refusal))
        else:
            form_drafts.discard_draft(request)
            return redirect(pile)
    piles = queries.piles_of(seller)[:SHOWN_PILES] if seller else ()
    return render(request, "pile/paste.html", {"form": form, "piles": piles})


@login_required
@require_form_methods
def review(request: HttpRequest, pk: int) -> HttpResponse:
    pile = _own_pile(request, pk)
    if request.method == "POST":
        return _submit(request, pile)
    if progress := queries.progress_of(pile):
        return render(request, "pile/working.html", {"pile": pile, "progress": progress})
    table = Table(pile)
    asked = ids_in(request.GET, "discard")
    if rows := [row for row in table.rows if row.item.pk in asked]:
        prefetch_related_objects([row.listing for row in rows], "photos")
        return render(request, "pile/discard.html", {"pile": pile, "rows": rows})
    if request.GET.get("tick") == "all":
        table.tick([row.item.pk for row in table.rows])
    return _table_page(request, pile, table)


@login_required
@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    pile = _own_pile(request, pk)
    if so_far := queries.progress_of(pile):
        return render(request, "pile/_progress.html", {"pile": pile, "progress": so_far})
    return HttpResponseClientRefresh()


@login_required
@require_form_methods
def split(request: HttpRequest, pk: int) -> HttpResponse:
    pile = _own_pile(request, pk)
    drafted = pile.items.filter(pk__in=ids_in(request.GET, "item"), state=Item.State.DRAFTED)
    item = drafted.first()
    if not (item and item.listing and item.listing.is_draft):
        messages.info(request, "That is no longer a draft.")
        return redirect(pile)
    if request.method != "POST":
        form = SplitForm(initial=dict.fromkeys(("text", "opened"), item.listing.description))
    elif (form := SplitForm(request.POST)).is_valid():
        try:
            reviewing.split_draft(actor=signed_in_user(request), item=item, **form.cleaned_data)
        except Refused as refusal:
            form.add_error("text", str(refusal))
        else:
            return redirect(pile)
    return render(request, "pile/split.html", {"pile": pile, "item": item, "form": form})


@form_drafts.finishes_button(otherwise="pile:paste")
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    pasting.forget_pile(actor=signed_in_user(request), pile=_own_pile(request, pk))
    messages.success(request, "The pile is forgotten. Its drafts and listings are still yours.")
    return redirect("pile:paste")


def _own_pile(request: HttpRequest, pk: int) -> Pile:
    return get_object_or_404(Pile, pk=pk, seller=signed_in_user(request))


def _submit(request: HttpRequest, pile: Pile) -> HttpResponse:
    posted, action = Table(pile), request.POST.get("action", "")
    count = posted.submit(signed_in_user(request), request.POST)
    if through := count - len(posted.held):
        done = "published" if action == "publish" else "discarded"
        messages.success(request, f"{through} draft{pluralize(through)} {done}.")
    if held := len(posted.held):
        said = f"{held} listing{pluralize(held, ' is,s are')} held for review."
        messages.warning(request, f"{said} Open {pluralize(held, 'it,one')} to see why.")
    # A mistake in a row that is about to go holds nothing up.
    if action == "discard" and all(row.ticked for row in posted.failed):
        ticked = [row.item.pk for row in posted.rows if row.ticked]
        if ticked:
            return redirect(f"{pile.get_absolute_url()}?{urlencode({'discard': ticked}, True)}")
    if posted.failed:
        table = Table(pile)
        table.carry_over(posted)
        return _table_page(request, pile, table)
    if action in ("publish", "discard") and not count:
        messages.info(request, f"Tick the drafts to {action} first. Any changes are saved.")
    elif action == "save":
        messages.success(request, "Your changes are saved.")
    elif action == "tick":
        return redirect(f"{pile.get_absolute_url()}?tick=all")
    elif action == "merge":
        _merge(request, pile)
    elif action == "update":
        _update(request, posted)
    elif asked := ids_in(request.POST, "split"):
        return redirect(f"{reverse('pile:split', args=[pile.pk])}?item={asked[0]}")
    skipped = [item.pk for item in posted.skipped] if action == "unskip" else []
    if again := skipped or ids_in(request.POST, "again"):
        try:
            pasting.draft_anyway(actor=signed_in_user(request), pile=pile, ids=again)
        except Refused as refusal:
            messages.error(request, str(refusal))
    return redirect(pile)


def _merge(request: HttpRequest, pile: Pile) -> None:
    try:
        reviewing.merge_drafts(
            actor=signed_in_user(request), pile=pile, ids=ids_in(request.POST, "ticked")
        )
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, "The drafts are merged. Check the title and the price.")


def _update(request: HttpRequest, table: Table) -> None:
    ticked, count = ids_in(request.POST, "update"), 0
    for update in table.updates:
        if update.item.pk in ticked:
            try:
                updating.apply_update(actor=signed_in_user(request), item=update.item)
                count += 1
            except Refused as refusal:
                messages.error(request, str(refusal))
    messages.info(request, f"{count} listing{pluralize(count)} updated.")


def _table_page(request: HttpRequest, pile: Pile, table: Table) -> HttpResponse:
    facts = {"currency": currency_symbol(), "kept_days": pasting.KEPT_DAYS}
    return render(request, "pile/review.html", {"pile": pile, "table": table, **facts})
