"""Phone numbers, e-mail and street addresses, which old adverts hold and a listing should not."""

import re

REMOVED = "[removed]"

_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}"
_PHONE = r"""(?<![\w$€£¥₹#.-])(?<!ISBN[ ])(?<!ISBN:[ ])(?:
    \+[0-9](?:[ ().-]{0,2}[0-9]){7,14}
  | (?:1[ .-]?)?(?:\([0-9]{3}\)|[0-9]{3})[ .-]?[0-9]{3}[ .-]?[0-9]{4}
  | \(?0[1-9](?:[ ).-]{0,2}[0-9]){7,10}
)(?![0-9])"""
_CUED_PHONE = (
    r"(?P<cue>\b(?i:call|te?xt|ring|tel|ph|phone:|mobile:|cell:|whatsapp|contact)"
    r"(?:[ :.,/]{1,3}[A-Za-z]{1,12}){0,3}[ :.]{1,3})[0-9](?:[ .-]?[0-9]){6,12}(?![0-9])"
)
_STREET = "street|st|avenue|ave|rd|boulevard|blvd|ln|crescent"
_ALSO_A_THING = "road|drive|dr|lane|court|ct|way|place|close|terrace|circle"
_HOUSE = r"\b[0-9]{1,5}[a-z]?,?(?:[ ](?:[^\W\d]{1,20}\.?|[0-9]{1,3}(?:st|nd|rd|th))){1,3}?[ ]"
_FLAT = r"(?:\.?,?[ ](?:apt|apartment|flat|unit|\#)[. \#]{0,3}\w{1,4}\b)?"
# "2015 Trek road bike" and "2 Seagate hard drive" are no addresses.
_ADDRESS = rf"""(?i:
    (?P<lead>\b(?:at|from|address|location|pick[ -]?up|collection):?[ ])
    {_HOUSE}(?:{_STREET}|{_ALSO_A_THING})\b(?![ ](?:bi(?:ke|cycle)))
  | {_HOUSE}(?:{_STREET})\b(?![ ](?!in\b|on\b|near\b|apt|flat|unit)\w)
){_FLAT}"""
_CONTACT = re.compile(f"{_EMAIL}|{_CUED_PHONE}|{_PHONE}|(?i:{_ADDRESS})", re.VERBOSE)


def without_contact(text: str) -> str:
    return _CONTACT.sub(lambda found: (found["cue"] or found["lead"] or "") + REMOVED, text)
