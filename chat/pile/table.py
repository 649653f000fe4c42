"""The review table: reading what was posted from it, and doing that row by row."""

from django.contrib.auth.models import User
from django.http import QueryDict

from chat.pile import queries
from chat.pile.forms import RowForm
from chat.pile.models import Item, Pile
from chat.pile.services.reviewing import correct_draft
from chat.pile.services.updating import updates_in
from market.core.errors import Refused
from market.core.forms import ids_in
from market.listings.models import Listing
from market.listings.queries import category_tree
from market.listings.services import NEEDS_PRICE, delete_draft, publish_draft

State = Item.State


class Table:
    def __init__(self, pile: Pile) -> None:
        items = queries.items_of(pile)
        self.categories = {str(category.pk): category for category in category_tree()}
        self.category_names = [(pk, category.path) for pk, category in self.categories.items()]
        made = [(item, item.listing) for item in items if item.listing and item.has_listing]
        self.rows = [RowForm(i, draft, self.categories) for i, draft in made if draft.is_draft]
        self.published = [listing for _, listing in made if not listing.is_draft]
        self.held: list[Listing] = []
        """Of those that `submit` published."""
        self.updates = updates_in(pile, items)
        updating = {update.item for update in self.updates}
        self.skipped = [i for i in items if i.state == State.SEEN and i not in updating]
        self.sold = [i for i in items if i.state == State.SOLD and i not in updating]
        self.updated = [i.listing for i in items if i.state == State.APPLIED and i.listing]
        self.aside = [item for item in items if item.state == State.ASIDE]
        self.refused = [item for item in items if item.state == State.REFUSED]
        self.discarded = [i for i in items if i.state == State.DRAFTED and not i.listing]

    @property
    def failed(self) -> list[RowForm]:
        return [row for row in self.rows if row.errors or row.problem]

    @property
    def all_ticked(self) -> bool:
        return all(row.ticked for row in self.rows)

    @property
    def stamps(self) -> str:
        return " ".join(
            row.stamp(name) for row in self.rows for name in row.fields if name not in row.edited
        )

    def tick(self, ids: list[int]) -> None:
        for row in self.rows:
            row.ticked = row.item.pk in ids

    def submit(self, actor: User, data: QueryDict) -> int:
        """Saves every changed row that is valid. Gives how many were published or discarded."""
        action, shown = data.get("action"), set(data.get("shown", "").split())
        self.rows = [self._as_posted(row, data, shown) for row in self.rows]
        self.tick(ids_in(data, "ticked"))
        count = 0
        for row in list(self.rows):
            try:
                acted = self._act(actor, row, action if row.ticked else None)
            except Refused as refusal:
                row.problem = str(refusal)
                continue
            if acted:
                self.rows.remove(row)
                count += 1
        return count

    def carry_over(self, posted: "Table") -> None:
        """Shows again what was typed and ticked in the rows that are left."""
        failed = {row.item.pk: row for row in posted.failed}
        self.rows = [failed.get(row.item.pk, row) for row in self.rows]
        self.tick([row.item.pk for row in posted.rows if row.ticked])

    def _as_posted(self, row: RowForm, data: QueryDict, shown: set[str]) -> RowForm:
        posted = RowForm(row.item, row.listing, self.categories, data)
        sent = [name for name in row.fields if row.add_prefix(name) in data]
        if not (edits := {n: posted.typed[n] for n in sent if posted.stamp(n) not in shown}):
            return row
        merged = {row.add_prefix(name): value for name, value in (row.typed | edits).items()}
        return RowForm(row.item, row.listing, self.categories, merged)

    def _act(self, actor: User, row: RowForm, action: str | None) -> bool:
        if action == "discard_confirmed":
            delete_draft(actor=actor, listing=row.listing)
            return True
        if row.is_bound:
            if not row.is_valid():
                return False
            changes = {name: row.cleaned_data[name] for name in row.edited}
            correct_draft(actor=actor, listing=row.listing, **changes)
        if action != "publish":
            return False
        if row.listing.price is None:
            raise Refused(NEEDS_PRICE)
        publish_draft(actor=actor, listing=row.listing)
        if row.listing.is_held:
            self.held.append(row.listing)
        return True
