"""What the analyser knows of English beyond the stemmer."""

_STOP_WORDS = """
    a about after all also am an and any are aren as at be been before being both but by can could
    couldn d did didn do does doesn doing don during each for from had has hasn have haven having
    he her here hers him his how i if in into is isn it its ll m me might must my no nor not of on
    or our ours s shall she should shouldn so some such t than that the their theirs them then
    there these they this those to too ve very was wasn we were weren what when where whether which
    while who whom whose why will with would wouldn you your yours
"""

# Left out of a query, unless nothing else is left. They are indexed, for phrases.
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Forms that are also common words of their own (`left`, `bit`, `saw`, `bound`) are not listed.
_IRREGULAR_FORMS = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn,
    drive drove driven, eat ate eaten, fall fell fallen, feel felt, find found, fly flew flown,
    forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, grow grew grown,
    hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known,
    learn learnt, lose lost, make made, matrix matrices, mean meant, meet met, override overrode
    overridden, overwrite overwrote overwritten, pay paid, rebuild rebuilt, rewrite rewrote
    rewritten, run ran, say said, see seen, sell sold, send sent, show shown, sing sang sung,
    sleep slept, speak spoke spoken, spend spent, steal stole stolen, swim swam, take took taken,
    teach taught, tell told, think thought, throw threw thrown, understand understood,
    vertex vertices, wake woke woken, wear wore worn, write wrote written
"""

IRREGULAR_FORMS = {
    form: base for base, *forms in map(str.split, _IRREGULAR_FORMS.split(",")) for form in forms
}

# Words of our trade that the stemmer would merge with an everyday one: `container` with `contains`,
# `authorization` with `author`. Each group is the term, then the endings that give its words.
_TERMS_OF_ART = """
    authori zation zations ze zed zes zing sation se sed ses sing, billing -,
    container - s ized ised ization, dependenc y ies, exception - s, locali zation zed sation sed,
    observability -, performance -, production -, setting - s, terminal - s
"""

TERMS_OF_ART = {
    term + ending.strip("-"): term
    for term, *endings in map(str.split, _TERMS_OF_ART.split(","))
    for ending in endings
}

# The stemmer takes an `s` for a plural only after a syllable, which spares `dns` and `tls` too.
_ABBREVIATIONS = """
    cdn cli cpu crd csv cve db dsl dto gpu jpg jvm jwt kpi llm lsp mcp pdf png pr pvc rfc rpc sdk
    sha sku sla slo spa ssd svg ttl vm vpc vpn
"""

ABBREVIATED_PLURALS = {f"{word}s": word for word in _ABBREVIATIONS.split()}
