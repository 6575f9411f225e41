"""How authors state their present age, in Italian, English and Spanish.

Ages in the past ("a 18 anni"), other people's ("ha 30 anni") and spans of time ("da 20 anni",
"ho 2 anni di garanzia") are no such statements. A group named `vague` marks an inexact age.
"""

_ENDS = r"(?=[ ]?(?:$|[\n;!?)(…^]|[.,:](?!\d))| (?:ed?|ma|and|but|so|y|xd)\b)"
_CLAUSE_NEXT = r"(?= (?:il|la|non|mi|sono|ho|però|quindi|comunque)\b)"
_SENTENCE_START = r"(?:^|(?<=[.!?\n])) ?"
_HELLO = r"(?:ciao|salve)(?: a tutti)?[ ,]{1,3}"
_NAME = r"(?:\[(?:NAME|USER)\]|(?-i:\p{Lu})[\w'’-]{1,20})"

_HEDGE = (
    r"(?:(?:quasi|solo|soltanto|solamente|appena|da poco|da poch?\w \w+|gi[aà]'?|ormai|oramai|circa"
    r"|ben|ancora|purtroppo|compiuto|anch['’ ]?io|anche io|io|ora|adesso|attualmente|ahim[eè]"
    r"|infatti|comunque|invece|esattamente|ieri|oggi|la bellezza di|la (?:bella|tenera|veneranda)"
    r" et[aà]'? di|(?:un|l)['’]et[aà]'? di"
    r"|(?P<vague>più di|meno di|oltre|sui|superato i|passato i)|raggiunto i) ){0,3}"
)
_I = (
    r"(?:(?:io|anch['’ ]?io|anche io|pure io|(?:per )?ora|adesso|oggi|domani|ieri|ormai|oramai"
    r"|attualmente"
    r"|purtroppo|comunque|invece|ne|[tf]ra (?:\w+ )?\w+|quest['’ ]anno|(?P<vague>non(?= ho ancora))"
    r"|(?:premetto|premesso|considera(?:te|ndo)?|visto|dato|dico) che) ){0,3}"
)
_HAVE = rf"{_I}(?:c['’ ]?)?(?:h[oò]|ò|tengo|compio|compir[oò]|far[oò]|faccio|sto per compiere) ?"
_TURNED = rf"{_I}ho (?:appena|da poco) fatto "
# A year or two more is the same statement: "ho 14 anni, quasi 15".
_REMARKS = (
    r"(?:,? (?:(?:appena |già |quasi )?(?:compiuti|suonati|fatti)(?: da poc\w+| oggi| ieri)?"
    r"|e mezzo|e passa|d(?:i |['’])et[aà]'?|portati \w+|appena|circa|ormai|tondi(?: tondi)?|a breve"
    r"|oggi|domani|attualmente|anch['’]io|io|quasi|a \w+(?:aio|zo|ile|ggio|gno|glio|osto|bre)"
    rf"|[tf]ra (?:poco|\w+ (?:giorn|mes|settiman)\w))\b{_ENDS}| compiuti| suonati| e mezzo"
    r"| sulle spalle| da (?:poco|\w+ (?:giorn|mes|settiman)\w)(?! (?!e\b|ma\b)\w)"
    r"|,? ?(?:(?:e )?vado per i|quasi) \d\d\b(?! ann)| ?\((?:quasi |vado per"
    r" i )?\d\d\b[^()\n]{0,25}\)"
    r"){0,3}"
)
_ANNI = (
    r"['’ ]{0,2}(?:ann+[io]+|ani|aa|annetti|primavere)\b"
    r"(?! (?:esatti|sul forum|di (?!et[aà]|cui |(?-i:[A-Z][a-z]))|d['’](?!et[aà])"
    r"|in (?:più|meno)|più|meno di|f[aà]\b|che\b|davanti|alle spalle|da \w+re\b|per \w+re\b|luce))"
    rf"{_REMARKS}"
)
_PURSUIT = (
    r"\w+(?:ienza|aranzia|zione|zioni|it[aà]|ismo|ing)\b|patente|servizio|lavoro|contributi"
    r"|pesca|moto|guida|pratica|studi|carriera|matrimonio"
)
_PERSON = r"(?:giovane )?(?:ragazz(?:in)?[oa]|uomo|donna|signor[ea]?|giovane|tip[oa]|persona)"
_I_AM_A = r"(?:sono|sn|premetto di essere|essendo) (?:un|una|uno|un['’]) ?"
# "sono quasi 20 anni" is a span of time, and "sono mario 20 anni" is not.
_ROUGHLY = (
    r"(?:ormai|quasi|circa|gi[aà]|oltre|ben|solo|almeno|appena|ancora|pure|anche|tipo|stat\w)\b"
)
_INTRODUCED = (
    rf"(?:(?:mi chiamo|nome è) [\w\[\]'’]+(?: \w+)??(?<! da| per| a)"
    rf"|sono {_NAME}(?: {_NAME})?(?: d[ia] {_NAME})?|sono \w+(?=,)"
    rf"|sono (?!{_ROUGHLY})\w{{2,}}[^\Wi]|mi presento(?:\W{{1,4}}{_NAME})?)"
)

# An introduction with no verb: "Eccomi qua, Stefano, 45 anni".
_OF_ONESELF = (
    r"(?:ciao|salve|piacere|eccomi|saluti|trovati|presento|chiamo|iscritt[oa]|di me|miei dati"
    r"|la media)\b(?:(?!\b(?:[mts]u?[io][oa]?|un[ao]?|il|ha)\b)[^\d?]){0,50}"
)
_AT_THE_START = r"^(?:io|ragazz[oa]|uomo|donna|maschio|femmina|[mf]),? "

_EN_HEDGE = (
    r"(?:(?:only|just|almost|nearly|now|already|still|currently|also|about|barely|maybe) ){0,2}"
)
_EN_AM = r"(?:i['’`´]?m|i ?am)"
_EN_BE = (
    rf"(?:(?:now|today) )?(?:{_EN_AM}(?: turning| going to be| gonna be)?|i(?:['’]ll| will) (?:be"
    rf"|turn)"
    r"|i(?:['’]ve| have)?(?: just| recently)? turn(?:ed)?"
    r"|(?<=^|[.!?] )just turned) "
)
_EN_OLD = r"[ -]?(?:(?:years?|yrs?\.?)[ -](?:old|young|of age)|y/?o|y\.o)\b"
_EN_WHEN = (
    r"(?: (?:now|and a half|today|tomorrow|yesterday|myself|too|soon|btw|lol"
    r"|in (?-i:[A-Z])\w+|(?:this|next|last) \w+"
    r"|going on \d\d)\b)"
)


_MY = "(?:my|mio) "
_NOT_NOW = r"(?<!\b(?:quando|non|se|when|until|till|til|if|time|before|once|like) )"
_ENNE = r"[ -]?enne\b"


def _lead(lead: str, *, before: str = "") -> str:
    """The words before the number that go with it. What must come `before` them stays."""
    return rf"{before}(?P<lead>(?:{lead})\[?)"


# What follows the number, and the leads that make a statement with it. The longest come first.
WITH_UNIT = {
    _ANNI + _ENDS: (
        _lead(rf"{_I}{_I_AM_A}{_PERSON} di {_HEDGE}"),
        _lead(rf"una? {_PERSON} di {_HEDGE}", before=rf"{_INTRODUCED} ?, ?"),
        _lead("(?:quasi )?", before=rf"{_OF_ONESELF}[,.:(\n] ?"),
        _lead("", before=r"ho \w+ \w+ e "),  # "ho due figli e 36 anni"
    ),
    # Elsewhere "anni che" and "anni di" begin a span of time.
    rf"['’ ]?anni(?= che\b| di \p{{L}})(?! di (?:et[aà]|{_PURSUIT}))": (
        _lead(rf"di {_HEDGE}", before=rf"{_I_AM_A}(?:\w+ ){{1,2}}"),
        _lead(_HAVE + _HEDGE, before=rf"{_INTRODUCED}(?:,| ed?)? "),
        _lead(_HEDGE, before=rf"(?:chiamo|sono) {_NAME}(?: {_NAME})?,? "),
        _lead(
            "",
            before=rf"(?:{_SENTENCE_START}|{_HELLO})sono (?!{_ROUGHLY})\w{{2,}}[aeo] ",
        ),
    ),
    _ANNI: (
        _lead(rf"(?:{_HAVE}|{_TURNED}){_HEDGE}", before=_NOT_NOW),
        _lead("o (?:quasi |solo )?", before=rf"(?:{_SENTENCE_START}|(?:, ?|io |ed? ))"),  # for "ho"
        _lead(
            "di (?:quasi |soli |appena )?",
            before=rf"(?:{_I_AM_A}(?:\w+ ){{1,3}}|{_INTRODUCED}(?: | ?, ?una? {_PERSON} ))",
        ),
        _lead(_HEDGE, before=rf"{_INTRODUCED}(?: e |[ ,:(.-]{{1,4}})"),
        _lead(r"(?:(?:per|con) )?(?:i|[dn]?[ae]i|dall['’]alto dei) miei (?:primi |quasi )?"),
        _lead("(?:quasi )?", before=r"mia (?:\w+ )?et[aà]'? ?\("),
        _lead(r"(?:(?:al|con )?la )?mia (?:\w+ )?et[aà]'?,? (?:è )?(?:di )?(?:quasi )?"),
        _lead(
            r"(?:(?:ora|adesso|oggi|io),? a|a(?= \w+.anni suonati)|(?:pur )?avendo"
            r"|(?:mi ritrovo|sono arrivat[oa]) a|alla veneranda et[aà]'? di|sono sulla soglia dei)"
            r" (?:quasi |solo )?"
        ),
        _lead("", before=rf"(?:{_AT_THE_START}|{_OF_ONESELF}, ?{_NAME} )"),
        _lead("io ", before=r"(?<=,) ?"),
    ),
    rf"{_ANNI}(?= ?,)": (
        _lead("(?:quasi )?", before=rf"(?:{_SENTENCE_START}(?:{_NAME}, ?)?|{_HELLO})"),
    ),
    r"['’ ]?anni (?:io|portati \w+|suonati|appena compiuti)\b": (
        _lead("", before=_SENTENCE_START),
    ),
    _ENNE + _ENDS: (_lead(rf"{_I}(?:{_I_AM_A}(?:{_PERSON} )?|sono ){_HEDGE}"),),
    rf"{_ENNE} che\b": (_lead(rf"{_I}{_I_AM_A}{_HEDGE}"),),
    r"['’ ]?anni fa\b": (_lead(r"sono nat[oa] (?:a \w+ )?"),),
    r"['’ ]?anni di vita\b": (_lead("in ", before=_SENTENCE_START),),
    r" candeline\b": (_lead(rf"{_I}(?:spengo|ho spento) "),),
    _ENNE: (
        _lead("", before=rf"(?:{_AT_THE_START}|{_INTRODUCED}(?:, \w+)? )"),
        _lead(rf"(?:una? )?{_HEDGE}", before="sono "),
        _lead(_HEDGE, before=rf"(?:{_I_AM_A}(?:\w+ ){{1,2}}|{_INTRODUCED}, ?)"),
        _lead(r"(?:da (?:buona?|brav[oa])|essendo(?: una?)?|io,? da) (?:quasi )?"),
    ),
    rf"{_EN_OLD}(?: (?:guy|girl|man|woman|boy|(?:fe)?male))?{_ENDS}": (
        _lead(rf"{_EN_AM} an? {_EN_HEDGE}"),
    ),
    rf"{_EN_OLD}(?: \w+)?(?=,? i\b)": (_lead("(?:as|being) an? "),),
    rf"{_EN_OLD}{_EN_WHEN}?": (
        _lead(_EN_BE + _EN_HEDGE, before=_NOT_NOW),
        _lead("", before=rf"(?:{_EN_AM}|(?:name is|{_EN_AM}) {_NAME},) an? (?:\w+,? )?"),
        _lead("(?:am )?", before=rf"(?:name is|{_EN_AM}) \S{{1,30}}(?: \S{{1,30}})?(?:, | and )"),
    ),
    r" años\b(?: de edad|(?! de ))": (_lead("(?:yo )?(?:tengo|ho) (?:casi |solo |ya )?"),),
    rf"{_EN_OLD}(?= (?:(?:fe)?male|guy|girl|man|woman)\b)": (_lead("", before="^(?:hi, )?"),),
    r"[mf] here\b": (_lead("", before=_SENTENCE_START),),
}
WITHOUT_UNIT = {
    r" d(?:i |['’])anni\b": (_lead(rf"{_I}(?:ne )?ho {_HEDGE}"),),
    rf"(?:{_ANNI}|{_EN_OLD}|\b)": (
        _lead(
            r"(?:la mia |my )?(?:et[aà]'?(?: reale| vera| anagrafica| \(\w+\))?"
            r"|age|edad|anni(?= ?[:=])) ?(?:[:=?-]|\.{2,4}) ?(?:quasi )?"
        ),
        _lead("(?:la )?mia età è |my age is "),
        _lead(
            "",
            before=r"ho (?:la |circa la |quasi la )(?:tua |sua )?(?:stessa )?et[aà]'?(?:, | ?\()",
        ),
        _lead(
            "(?:et[aà]'?|di anni) ",
            before=rf"(?:{_INTRODUCED}|(?:sono|nome:?) \w+)(?: d[ia] \w+)?,? ",
        ),
        _lead(r"(?:quanti anni (?:ho|hai)|how old (?:are you|am i)) ?[?:]{1,2} ?"),
    ),
    rf"(?:{_ANNI}|{_REMARKS}(?:{_ENDS}|{_CLAUSE_NEXT}))": (
        _lead(
            rf"{_I}(?:di anni )?ne (?:ho(?: fatti| compiuti)?|compio|faccio) {_HEDGE}",
            before=r"(?<=(?:anni(?! ['’]?\d0)|et[aà]|enne)\b[^\n]{0,60}|(?=(?:io )?di anni))",
        ),
        _lead(rf"{_I}(?:ho (?:appena |da poco |già )?compiut[oi]|compio) (?:i )?"),
        _lead(
            rf"{_I}(?P<vague>vado per i|ho (?:\w+ ){{0,2}}(?:superato|passato) i"
            r"|sono (?:una? )?(?:over|under)) "
        ),
        _lead(r"(?:et[aà]'?|aged?|anni(?! [5-9]0)) ", before=r"(?:^|(?<=[,\n]) ?|ho )"),
    ),
    _ENDS: (_lead("io ", before=r"ha \d\d anni(?:,| e| ed|, e| mentre) "),),
    rf"(?<=ina)(?: d['’]anni)?{_ENDS}": (
        _lead(rf"(?P<vague>{_I}(?:sono {_HEDGE}sulla|ho {_HEDGE}una(?= \w+ d)) )"),
    ),
    rf"(?:{_EN_WHEN}|{_ENDS})": (_lead(_EN_BE + _EN_HEDGE, before=_NOT_NOW),),
    r"(?:st|nd|rd|th|[°º]|esimo)(?= (?:b(?:irth|-)?day|compleanno))": (
        _lead("(?P<vague>)", before=_MY),
    ),
    r"(?=,(?!\d)| y\b)": (_lead("tengo ", before=r"(?:soy|llamo) \S{1,30}(?:,| y)? "),),
    r"(?=,(?!\d))": (
        _lead("", before=rf"(?:sono|chiamo|name is|{_EN_AM}) {_NAME}(?: {_NAME})?, "),
    ),
    r"[mf]\)": (_lead(r"\(", before="(?:io?|me|my) "),),
    r"['’]?s\b": (_lead(rf"(?P<vague>{_EN_AM} in my (?:early |mid[ -]|late )?)"),),
}
