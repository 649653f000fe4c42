"""The other designs, each as a tier that Parley's own code can carry out and score."""

import json
import uuid
from dataclasses import replace

from bench.designs.llama_server import Server
from bench.designs.stock_engine import StockEngine
from bench.turns import Player
from chat import router
from chat.actions import Nothing
from chat.evaluation.playing import Result, play
from chat.evaluation.sandbox import talking_to
from chat.evaluation.scoring import Json
from chat.hosted.prompt import hosted_prompt
from chat.hosted.schema import parse_reply
from chat.local.catalog import read_catalog, visitor_message
from chat.local.commands import VERBS, Command, parse, render
from chat.local.prompt import local_prompt, user_message
from chat.local.tier import read_actions
from chat.router import Chooser
from chat.tiers import Choice, Question

_EXAMPLES = {
    "I need a kettle under 20": "search kettle | max 20",
    "I'll have the red scooter": "buy red scooter",
    "selling my skis for 80": "sell skis | price 80",
    "is the second one new?": "check second | condition",
    "would they go to 40": "offer it | at 40",
    "nikon or fuji?": "compare nikon | fuji",
    "just those below 50": "refine | max 50",
    "ask if the rug has stains": "ask rug | if the rug has stains",
    "alert me about canoes": "watch canoe",
    "call the shop Odds & Ends": "logo Odds & Ends",
    "slogan: Fair and square": "tagline Fair and square",
    "night mode, and lose the pictures": "dark\nhide photos",
    "I want the footer again": "unhide footer",
    "paint the page teal": "background teal",
    "fade from red to gold": "gradient red | gold",
    "pink links": "accent pink",
    "bigger letters": "larger",
    "take that back": "undo",
    "original design please": "reset",
    "is there shipping": "answer delivery",
    "what have I bought": "open orders",
    "who won the match": "none",
}
_ONE_ACTION = {
    "type": "object",
    "properties": {
        "action": {"enum": list(VERBS)},
        "args": {"type": "array", "items": {"type": "string"}, "maxItems": 6},
    },
    "required": ["action", "args"],
}
_SCHEMA = {"type": "array", "items": _ONE_ACTION, "minItems": 1, "maxItems": 3}


def as_player(chooser: Chooser) -> Player:
    """Its choices are carried out and judged as Parley's are, but only its model is timed."""

    def player(case: Json) -> Result:
        router.TIERS["contender"] = chooser
        result = play(case, talking_to("contender"))
        return replace(result, seconds=result.reply["usage"]["model_seconds"])

    return player


def same_model(server: Server) -> Chooser:
    def choose(question: Question) -> Choice:
        text, usage = server.complete(visitor_message(question))
        try:
            return Choice("local", read_actions(text, question.message), usage)
        except ValueError:
            return Choice("local", (Nothing(),), usage)

    return choose


def published(engine: StockEngine) -> Chooser:
    """A compact cached prompt and a JSON reply. Examples are chat turns, which suit it best."""
    prompt = local_prompt(read_catalog(), lambda text: len(text) // 3)
    rules, page = prompt.split("Examples:")[0], prompt[prompt.index("Page:") :]
    rules = rules.replace("commands, one a line,", "a JSON list of 1 to 3 actions,")
    messages = [{"role": "system", "content": rules + page}]
    for message, label in _EXAMPLES.items():
        listed = [
            {"action": verb, "args": [*heads, *(" ".join(role).strip() for role in roles)]}
            for verb, heads, roles in parse(label)
        ]
        messages.append({"role": "user", "content": user_message(message)})
        messages.append({"role": "assistant", "content": json.dumps(listed, separators=(",", ":"))})

    def choose(question: Question) -> Choice:
        turn = {"role": "user", "content": visitor_message(question)}
        commands, usage = engine.ask([*messages, turn], _SCHEMA, _from_json)
        return Choice(
            "local", read_actions(render(commands or [Command("none")]), question.message), usage
        )

    return choose


def naive(engine: StockEngine) -> Chooser:
    """The full hosted prompt behind a line about this visitor, so that no two share a prefix."""

    def choose(question: Question) -> Choice:
        system, *rest = hosted_prompt(question).messages
        system["content"] = f"Visitor {uuid.uuid4().hex[:8]}.\n{system['content']}"
        # Whatever it writes is let through: a second try would only make it slower.
        text, usage = engine.ask([system, *rest], {}, str)
        try:
            return Choice("local", parse_reply(text or "").actions, usage)
        except ValueError:
            return Choice("local", (Nothing(),), usage)

    return choose


def _from_json(text: str) -> list[Command]:
    """Arguments that are neither a head nor a role are forgiven."""
    lines = []
    for each in json.loads(text):
        verb, arguments = VERBS[each["action"]], list(map(str, each.get("args", [])))
        roles = [word for word in arguments if word.partition(" ")[0] in verb.roles]
        heads = [word for word in arguments if word not in roles][: verb.most if verb.head else 0]
        lines.append(" | ".join([f"{verb.name} {' | '.join(heads)}", *roles]))
    return parse("\n".join(lines))
