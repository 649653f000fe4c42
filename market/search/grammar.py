"""The closed classes of English words that shape a request or a title. All are in the singular."""

from market.search.words import UNITS, singular


def _singulars(words: str) -> frozenset[str]:
    return frozenset(map(singular, words.split()))


LINKS = _singulars(
    "for with without to that which from in on at of by including includes included incl so "
    "because near under over but"
)
"""What follows one of these describes the thing; what precedes it names the thing."""

JOINS = _singulars("and or")

STOP_WORDS = (LINKS | JOINS) | _singulars(
    "a an the some any all my our your his her their me i im we you it its this these those is are "
    "am be was do does did have has got can could would will should there what who very just about"
)
"""Not worth looking for in a description."""

PLACEHOLDERS = _singulars(
    "something somewhere anything everything thing stuff item goods gear equipment supply "
    "essentials product"
)

LITTLE_WORDS = (STOP_WORDS | PLACEHOLDERS) | _singulars(
    "like likes love loves lover enjoys into want wants need needs looking find show search buy "
    "get see please pls thanks listing idea option related kind type sort one someone somebody "
    "person people enthusiast cheap cheaper cheapest affordable budget inexpensive expensive new "
    "used secondhand sale available condition quality really maybe perhaps possibly probably "
    "ideally preferably"
)
"""They say nothing about the goods."""

OPINIONS = _singulars(
    "good great nice decent best better reliable comfortable comfy sturdy cute pretty "
    "beautiful cool warm basic simple beginner starter spare second cheap affordable "
    "inexpensive used size colour color brand model style"
)
"""They help to rank, but a listing need not say them to match."""

GIFTS = _singulars("gift present")
OCCASIONS = GIFTS | _singulars(
    "birthday christmas xmas anniversary holiday wedding valentine day shower graduation retirement"
)
CHILDREN = _singulars(
    "kid child toddler boy girl son daughter nephew niece grandson granddaughter grandchild "
    "grandkid junior youth preschooler"
)
ADULTS = _singulars(
    "adult man woman mum mom mother dad father wife husband partner girlfriend boyfriend "
    "grandma grandpa grandmother grandfather aunt uncle teen teenager friend colleague boss "
    "brother sister him grandad granny cousin coworker neighbour neighbor teacher guy "
    "parent grandparent nan nana fiance fiancee spouse roommate"
)
PEOPLE = CHILDREN | ADULTS

COLOURS = _singulars("black white grey red blue green yellow orange pink purple brown beige navy")
SIZES = _singulars("small medium large xs xl xxl twin full queen king")
QUALIFIERS = (UNITS | COLOURS | SIZES) | _singulars(
    "size silver gold dark big little tiny mini tall short long wide narrow heavy compact s "
    "ram ssd hd pro max plus air ultra single double wood metal iron "
    "steel plastic leather oak pine cotton wool old vintage antique retro modern classic electric "
    "acoustic digital seater student set kit pair bundle lot machine system player unit"
)
"""Words that may follow a thing's name without making it another thing."""

HANDLING_VERBS = _singulars(
    "carry charge clean cut dry fix hang hold iron move mow protect repair store wash water"
)
"""The object of one of these is already owned: "wash clothes" asks for no clothes."""

VERBS = HANDLING_VERBS | _singulars(
    "make keep listen play learn take build grow brew bake fry boil heat sit sleep stay ride "
    "write read wear block watch cook work go going"
)
"""A request that starts with one of these may state a need, whatever goods it mentions."""
