"""A typed answer to the chat's own question: "yes", "ask him" or "the red one"."""

from collections.abc import Mapping
from dataclasses import replace

from chat.acting.references import among
from chat.acting.reply import Button, Reply
from chat.actions import Action, Message, Nothing, Pick, Respond, Sell, Show, joined
from market.listings.models import Listing

_YES = (Pick(), Pick(refs=("it",)))


def answered(reply: Reply, actions: tuple[Action, ...]) -> tuple[Action, ...]:
    """The actions, with each answer replaced by what waited for it. A question waits one turn."""
    waiting, proposed = dict(reply.screen.waiting), reply.screen.proposed
    reply.unsent = {pk: each.draft for pk, each in waiting.items() if isinstance(each, Message)}
    # A suggested price stands while they go on describing the thing.
    stands = all(isinstance(each, Sell) and each.edit and each.price is None for each in actions)
    kept = proposed if stands and isinstance(proposed, Sell) else None
    reply.screen = replace(reply.screen, waiting=(), proposed=kept)
    if (waiting or proposed) and actions == (Nothing(),):
        leaving = "nothing goes to the seller" if reply.unsent else "I'll leave that"
        reply.say(f"All right, {leaving}.")
    if not waiting:
        actions = tuple(
            (proposed or _left_to_them(reply)) if each in _YES else each for each in actions
        )
    return joined(meant for action in actions for meant in _meant(reply, action, waiting))


def _left_to_them(reply: Reply) -> Nothing:
    """The chat confirms no form, however it is told to."""
    if (last := reply.screen.last) and last.url:
        reply.say("Only you can confirm that, on its page.")
        if not reply.form:
            reply.buttons.append(Button("Go to it", last.url))
    return Nothing()


def _meant(reply: Reply, action: Action, waiting: Mapping[int, Action]) -> list[Action]:
    if isinstance(action, Message):
        # "Ask him" takes up the offer to ask, with the question that it holds.
        if action.draft or not any(isinstance(each, Message) for each in waiting.values()):
            return [action]
    elif not isinstance(action, Pick):
        return [action]
    ref = action.refs[0] if action.refs else "it"
    if isinstance(response := next(iter(waiting.values()), None), Respond):
        # One listing can have several offers, which a name, a sum or a position tells apart.
        return [response.model_copy(update={"refs": (*response.refs, ref)})]
    # A seller may be picking among their own drafts, which are not public.
    known = Listing.objects.in_bulk(waiting)
    found = among(ref, [known[pk] for pk in waiting if pk in known], reply.screen)
    if found.only or (found.several_meant and found.listings):
        return [waiting[listing.pk] for listing in found.listings]
    if found.listings:
        reply.ask_which({listing: waiting[listing.pk] for listing in found.listings})
        return [Nothing()]
    if isinstance(action, Message):
        return [action]
    return [Nothing() if ref == "it" else Show(refs=(ref,))]
