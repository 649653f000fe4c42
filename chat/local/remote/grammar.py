"""The command language in GBNF, for llama-server and vLLM. No visitor's text ever enters it."""

from chat.actions import MAX_ACTIONS
from chat.local.commands import SEPARATOR, VERBS, Verb


def _rule(name: str, verb: Verb) -> str:
    if not verb.most:
        return f'"{name}"'
    if verb.span or verb.words:
        argument = "part" if verb.most > 1 else "text"
    else:
        argument = "(" + " | ".join(f'"{choice}"' for choice in verb.choices) + ")"
    arguments = f'" " {argument}'
    if verb.most > 1:
        arguments += f' ("{SEPARATOR}" {argument}){{{max(verb.fewest - 1, 0)},{verb.most - 1}}}'
    return f'"{name}" {arguments}' if verb.fewest else f'"{name}" ({arguments})?'


GRAMMAR = rf"""root ::= line ("\n" line){{0,{MAX_ACTIONS - 1}}} "\n"?
line ::= " "? command
command ::= {" | ".join(_rule(name, verb) for name, verb in VERBS.items())}
text ::= [^ \t\r\n] [^\r\n]*
part ::= [^ \t\r\n|] [^\r\n|]*
"""
