"""The same model, prefix and requests, but every request and reply stays in the context."""

from contextlib import closing
from dataclasses import dataclass

from django.conf import settings

from chat.local.backend import MAX_COMPLETION_TOKENS
from chat.local.catalog import read_catalog
from chat.local.engine.constraint import Constraint
from chat.local.engine.cores import usable_cores
from chat.local.engine.decoding import Decoder
from chat.local.engine.llama import BATCH, Llama, Logits, Read
from chat.local.engine.template import Template
from chat.local.prompt import local_prompt, user_message
from chat.local.weights.files import DEFAULT_MODEL, SHIPPED_ADAPTER, model_file
from chat.pile.titles import REQUEST, by_rule, chosen_span

_CONTEXT = 4096


@dataclass(frozen=True)
class Conversation:
    titles: list[str]
    read_cached: int
    read_uncached: int
    longest: int


def converse(leads: list[str]) -> Conversation:
    file = model_file(DEFAULT_MODEL, settings.PARLEY_MODEL_DIR, settings.PARLEY_LOCAL_QUANT)
    llama = Llama(file, SHIPPED_ADAPTER, threads=usable_cores(), context=_CONTEXT, sequences=1)
    with closing(llama):
        vocabulary = llama.vocabulary
        template = Template(llama.chat_template, vocabulary, llama.invocation)
        prefix = template.prefix(local_prompt(read_catalog(), lambda t: len(vocabulary.text(t))))
        for start in range(0, len(prefix), BATCH):
            llama.read([Read(0, start, prefix[start : start + BATCH], 0)])
        llama.adapt(True)
        titles, length, cached, uncached = [], len(prefix), 0, 0
        for lead in leads:
            message = REQUEST.format(lead)
            turn = template.turn(user_message(message))
            ((logits,),) = llama.read([Read(0, length, turn, 1)])
            length += len(turn)
            cached, uncached = cached + len(turn), uncached + length
            text = _reply(llama, length, message, logits)
            # The decoder drops its reply from the cache. Putting it back is not counted as reading.
            reply = [*vocabulary.text(text), vocabulary.eos]
            llama.read([Read(0, length, reply, 0)])
            length += len(reply)
            titles.append(chosen_span(text, lead) or by_rule(lead).text)
    return Conversation(titles, cached, uncached, length)


def _reply(llama: Llama, start: int, message: str, logits: Logits) -> str:
    decoder = Decoder(
        llama, 0, start, message, Constraint(message), MAX_COMPLETION_TOKENS, drafting=True
    )
    writing = decoder.write(decoder.openings(logits)[0])
    try:
        wanted = next(writing)
        while True:
            wanted = writing.send(llama.read([wanted])[0])
    except StopIteration as finished:
        return str(finished.value[0])
