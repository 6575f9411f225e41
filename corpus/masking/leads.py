"""The words after which forums put a name or a nickname, in Italian, English and Spanish."""

from enum import IntEnum
from typing import NamedTuple


class Odds(IntEnum):
    """How surely a name follows."""

    WEAK = 1  # "sono Kevin", but "sono Honda": a listed name
    FAIR = 2  # "bravo Zaffy": also a rare word with a capital
    STRONG = 3  # "ciao zaffy": also an unknown word, or an uncommon one with a capital
    CERTAIN = 4  # "mi chiamo": all but the commonest words


class Lead(NamedTuple):
    """One of `words`, with `gap` between it and the name. `before` must end where it starts."""

    odds: Odds
    words: str
    gap: str = " "
    before: str = ""


_GREETINGS = (
    "ciao ciaoo ciaooo ciau salve buongiorno buonasera buonanotte benvenuto benvenuta bentornato"
    " bentornata grazie ringrazio auguri auguroni complimenti hola hello hi hey hei ehi ehilà"
    " thanks thx merci congrats congratulations welcome dear gracias quoto straquoto"
)
_PRAISE = (
    "bravo brava bravissimo bravissima grande grandissimo scusa scusami tranquillo tranquilla caro"
    " cara carissimo carissima carissimi guarda ok senti esatto vero giusto perfetto ottimo"
    " sorry"
)
_FONDLY = "buon mitico mitica caro cara carissimo carissima"
_EXCLAMATIONS = "caspita cavolo oddio ohilà wow lol bella forza eh ah oh beh sì yeah"
_CLOSINGS = (
    "ciao grazie saluti saluto salutoni presto abbraccio bacio baci bacione cordialmente regards"
    " cheers sincerely love thanks bye saludos"
)
_KIN = (
    "marito moglie figlio figlia fratello sorella cugino cugina nipote fidanzato fidanzata amico"
    " amica collega utente socio husband wife son daughter brother sister cousin boyfriend"
    " girlfriend friend roommate"
)
_WARMLY = (
    "(?: (?:mille|come sempre|in ritardo|dell?a? \\w+|tante|tanti|ancora|davvero|infinite|di cuore"
    "|di nuovo|anche|pure|a te|so much"
    "|again|a lot|too|tra noi|nel forum|sul forum)){0,3}"
)
_DEAR = r"(?:(?:mio |mia |my )?(?:car[oa]|carissim[oa]|amico|dear|zio|zia|mitico|sig\.?) )?"
_HELLO_BEFORE = (
    r"\b(?:ciao|salve|piacere|buongiorno|buonasera|presento|benvenut[oa]|hi|hello|hey|hola)\b"
    r"[^\n]{0,30}\W"
)
_CLAUSE_START = r"(?:^|[^\w -]|(?<!\w)-|\b(?:e|ma|ciao)) ?"
_NAMED = r"""[\s:,."]{1,5}"""
_LAST_WORDS = r"(?=\w+(?: \w+)?\W{0,6}(?:$|\n|p\.?s\b))\b"

# For each word, the surest come first.
_LEADS = (
    Lead(Odds.CERTAIN, "chiamo", _NAMED, before=r'(?<!non )\bmi "?'),
    Lead(Odds.CERTAIN, "llamo", _NAMED, before="me "),
    Lead(Odds.CERTAIN, "nombre", f" es{_NAMED}", before="mi "),
    Lead(
        Odds.CERTAIN,
        "nome cognome",
        f"(?: vero| reale)? (?:è|e['’]|é|sarebbe){_NAMED}",
        before="mio (?:vero )?",
    ),
    Lead(Odds.CERTAIN, "name", f"(?: is|['’]s){_NAMED}", before="my (?:real |first |last )?"),
    Lead(Odds.CERTAIN, "cognome", r" ?:\s{0,2}"),
    Lead(Odds.STRONG, "nome name nick nickname username", r'(?: vero| reale)? ?:[\s"]{0,3}'),
    Lead(Odds.STRONG, "nome nick nickname username", ' (?:è|e|is) "?', before="(?:mio|my) "),
    Lead(Odds.STRONG, "chiamatemi chiamarmi chiamami", '(?: pure| anche| semplicemente)? "?'),
    Lead(Odds.STRONG, "chiamano", '(?: anche)? "?', before="mi "),
    Lead(Odds.STRONG, "amici", '[ ,"]{1,3}', before="per gli "),
    Lead(
        Odds.STRONG,
        "sono",
        before=rf"\bio |{_HELLO_BEFORE}|(?=\w+ \w+,? (?:e )?(?:ho )?\d\d ?anni)",
    ),
    Lead(Odds.FAIR, "sono", before=r"(?:^|[.,!?\n]) ?"),
    Lead(Odds.WEAK, "sono soy"),
    Lead(Odds.FAIR, "m am im", before=rf"{_HELLO_BEFORE}(?:i['’ ]|(?=im))"),
    Lead(Odds.WEAK, "m am im", before=r"\bi['’ ]|(?=im)"),
    Lead(
        Odds.STRONG,
        _GREETINGS,
        f"{_WARMLY},? {_DEAR}",
        before=r"(?<!\b(?:il|un|del|mio|al|sul|dei|i|tuo|col|the|a) )",  # the Ciao is a moped
    ),
    Lead(Odds.FAIR, _CLOSINGS, rf"(?: a tutti| a voi)?(?: da |[\s,.!;-]{{1,6}}){_LAST_WORDS}"),
    Lead(
        Odds.FAIR,
        "auguri auguroni complimenti benvenuto benvenuta grazie ringraziamento saluto saluti"
        " abbraccio applauso bacio",
        f"{_WARMLY} (?:a|ad|da) {_DEAR}",
    ),
    Lead(Odds.WEAK, _GREETINGS, f'{_WARMLY}(?: a| ad| to)?[ ,.!"]{{1,6}}'),
    Lead(Odds.FAIR, _PRAISE, f",? {_DEAR}", before=_CLAUSE_START),
    Lead(Odds.FAIR, _FONDLY, before=r"\b(?:il|la|mi[oa]|nostr[oa]|[dn]?[ae]l(?:la)?) "),
    Lead(Odds.FAIR, "amico amica", before=r"ll "),
    Lead(Odds.FAIR, "dispiace spiace piacere", ",? ", before=r"\b(?:mi|mi fa|un) "),
    Lead(Odds.FAIR, "io", " ed? "),
    Lead(Odds.FAIR, "quoto", " (?:in (?:pieno|toto) )?(?:il |la )?"),
    Lead(
        Odds.FAIR,
        "buon buona happy thank",
        f" (?:giorno|sera|serata|giornata|notte|compleanno|birthday|you){_WARMLY},? ",
    ),
    Lead(
        Odds.STRONG,
        "dice diceva dici detto scritto suggerito consigliato",
        "(?: bene| giustamente| tu)?(?: da)? (?:il buon )?",
        before=r"\b(?:come|quanto) (?:ti )?(?:ha |hanno |già |giustamente |ben ){0,3}",
    ),
    Lead(Odds.STRONG, "arrivato arrivata tornato tornata venuto venuta", ",? ", before=r"\bben "),
    Lead(Odds.STRONG, "utente", r"(?: ?: ?| (?:è|era) )(?!\w+:)"),
    Lead(Odds.FAIR, "alias aka"),
    Lead(Odds.FAIR, "detto", ",? ", before=r"\bben "),
    Lead(Odds.FAIR, _EXCLAMATIONS, r",? (?=\w+ ?(?:[,!:]|\.\.|$))", before=_CLAUSE_START),
    Lead(Odds.STRONG, "ragione", ",? ", before=r"\bhai? "),
    Lead(Odds.FAIR, "concordo accordo", r" (?:\w+mente |in pieno )?con (?:te,? |voi,? )?"),
    Lead(Odds.FAIR, "chiedi chiedere rispondo rispondere risposto risposta mp pm", " ad? "),
    Lead(
        Odds.FAIR,
        "post messaggio commento consiglio consigli suggerimento discorso invito tutorial topic"
        " thread discussione domanda risposta intervento parere giudizio proposta recensione foto"
        " compleanno",
        " di ",
    ),
    Lead(
        Odds.FAIR,
        "detto scritto suggerito indicato postato postata postate linkato consigliato segnalato"
        " mostrato proposto citato",
        " da ",
    ),
    Lead(Odds.FAIR, _KIN, ",? ", before=r"\b(?:mi[oa]|nostr[oa]|my|our) (?:best )?|l['’]"),
    Lead(
        Odds.STRONG,
        "sig signor signora dott dottor dottoressa ing geom mrs",
        r"(?:\.(?:ssa|ra)?)? ",
    ),
)

LEADS_BY_WORD: dict[str, list[Lead]] = {}
for _lead in _LEADS:
    for _word in _lead.words.split():
        LEADS_BY_WORD.setdefault(_word, []).append(_lead)
