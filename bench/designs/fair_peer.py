"""Parley through HTTP against llama-server at its fastest, for one visitor and for a crowd."""

import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from bench.designs import peers
from bench.designs.llama_server import Server, Settings, serving
from bench.designs.server_build import ServerBuild
from bench.designs.variants import Variant
from bench.turns import Row, take_turns, through_http
from bench.visiting import Answer, send, together
from chat.evaluation.cases import evenly_spread
from chat.evaluation.scoring import Json
from chat.local.catalog import read_catalog, visitor_message
from chat.local.engine.backend import Engine
from chat.local.prompt import local_prompt
from chat.local.weights.files import SHIPPED_ADAPTER
from chat.tiers import Question
from e2e.site import Site
from market.look import Look

OURS, PEER = "Parley through HTTP", "llama-server"
CROWD = 16
_TRIAL_CASES = 12


@dataclass(frozen=True)
class Crowd:
    name: str
    rounds: list[list[Answer]]

    @property
    def answers(self) -> list[Answer]:
        return [answer for answers in self.rounds for answer in answers]

    @property
    def rate(self) -> float:
        """Messages a second. One that was left to keyword search does not count."""
        seconds = sum(max(answer.seconds for answer in answers) for answers in self.rounds)
        return sum(answer.by == "local" for answer in self.answers) / seconds


class Contest(ExitStack):
    """Keeps a primed server running for each of the settings that it has been asked for."""

    def __init__(self) -> None:
        super().__init__()
        program, model = ServerBuild().program(), Variant("").file()
        # It computes nothing: it is here for its tokeniser.
        engine = self.enter_context(closing(Engine(model, SHIPPED_ADAPTER, threads=1)))
        prefix = engine.template.prefix(local_prompt(read_catalog(), engine.count_tokens))
        self._serving = partial(serving, program, model, engine.template, prefix)
        self._servers: dict[Settings, Server] = {}

    def alone(self, site: Site, cases: list[Json]) -> tuple[list[Row], Settings]:
        def fastest(*choices: Settings) -> Settings:
            players = {str(each): peers.as_player(peers.same_model(self[each])) for each in choices}
            rows = take_turns(players, evenly_spread(cases, _TRIAL_CASES))
            return _quickest(choices, [statistics.geometric_mean(row.seconds) for row in rows])

        best = fastest(*(Settings(f, cache) for f in ("off", "on") for cache in ("f16", "bf16")))
        best = fastest(*(replace(best, draft=draft) for draft in (None, (1, 3), (2, 4))))
        peer = peers.as_player(peers.same_model(self[best]))
        return take_turns({OURS: through_http(site), PEER: peer}, cases), best

    def crowded(
        self, site: Site, messages: list[str], alone: Settings
    ) -> tuple[list[Crowd], Settings]:
        # The peer is spared the search for hints, as it is all that follows the model.
        users = {message: visitor_message(Question(message, Look())) for message in messages}

        def asking(settings: Settings) -> Callable[[str], Answer]:
            server = self[settings]
            return lambda m: Answer("local", server.complete(users[m])[1].model_seconds or 0)

        def fastest(*choices: Settings) -> Settings:
            crowds = _in_rounds({str(each): asking(each) for each in choices}, messages[:CROWD])
            return _quickest(choices, [1 / crowd.rate for crowd in crowds])

        slotted = replace(alone, slots=CROWD, draft=None)
        best = fastest(
            alone,
            replace(slotted, slots=4),
            *(replace(slotted, flash=flash) for flash in ("off", "on")),
            # Without flash attention, a unified cache has every slot look at all the others too.
            replace(slotted, flash="on", unified=True),
        )
        best = fastest(*(replace(best, draft=draft) for draft in (None, (2, 4))))
        return _in_rounds({OURS: partial(send, site), PEER: asking(best)}, messages), best

    def __getitem__(self, settings: Settings) -> Server:
        if settings not in self._servers:
            self._servers[settings] = self.enter_context(self._serving(settings))
        return self._servers[settings]


def _in_rounds(askers: Mapping[str, Callable[[str], Answer]], messages: list[str]) -> list[Crowd]:
    crowds = [Crowd(name, []) for name in askers]
    count = len(messages) // CROWD
    for number in range(count):
        for crowd in crowds[:: -1 if number % 2 else 1]:
            time.sleep(0.2)
            crowd.rounds.append(together(askers[crowd.name], messages[number::count]))
    return crowds


def _quickest(choices: Sequence[Settings], seconds: Sequence[float]) -> Settings:
    for settings, each in zip(choices, seconds, strict=True):
        print(f"{each:.3f} s a message with {settings}", file=sys.stderr)
    return choices[seconds.index(min(seconds))]
