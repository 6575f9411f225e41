"""Addresses and numbers, which their shape gives away."""

from .patterns import EMAIL, FISCAL_CODE, IBAN, PHONE, URL, USER, pattern

_MAILBOX = r"(?<![\w.%+-])[\w.%+-]+"
_ENDING = r"(?:it|com|net|org|eu|info|biz|gov|edu|ch|fr|de|es|uk|tv)\b"
_PROVIDER = "(?:gmail|hotmail|yahoo|libero|virgilio|tiscali|outlook|icloud)"
_AT = r"(?: ?[(\[{] ?(?:at|chiocciola|@) ?[)\]}] ?| chiocciola | ?@ ?)"
_DOT = r"(?:\.| \. | ?[(\[{](?:dot|punto|\.)[)\]}] ?| (?:dot|punto) )"
_PLAIN_DOMAIN = r"@[\w-]+(?:\.[\w-]+)*\.[a-z]{2}\w*"
_SPELLED_DOMAIN = rf"{_AT}(?:[\w-]+{_DOT}){{1,3}}{_ENDING}"
_MISTYPED_DOMAIN = rf"@[\w-]+,{_ENDING}"
_PROVIDER_ALONE = rf"{_AT}{_PROVIDER}\b(?:[.,] ?{_ENDING})?"

# Up to white space, less the sentence's own punctuation.
_REST = r"""[^\s<>"]*[^\s<>".,;:!?)\]'»”]"""
_HOST = r"(?<![\w-])(?:[\w-]{1,63}\.){1,6}"
# People leave out the space after a full stop, so a bare host needs a known ending or a path.
_BARE_LINK = (
    rf"{_HOST}(?:(?:me|ee|be|ly|gl|gg|io|co|tv)/{_REST}"
    rf"|[a-z]{{2,3}}/(?=\S{{0,200}}[\d/?=_.]\w|@){_REST}"
    rf"|(?-i:it|com|net|org|eu|info)\b(?!['’])(?:[/?]{_REST})?)"
)

_ITALIAN_IBAN = r"IT ?\d\d ?[A-Z](?: ?\d){10}(?: ?[A-Z\d]){12}"
_OTHER_IBAN = r"(?-i:[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d{4}){2}(?: ?[A-Z]?\d[A-Z\d]{0,3}){0,5})"
_PAYMENT_CARD = r"(?<![\d.,])[45]\d{3}(?:[ -]?\d{4}){3}\b"
_FISCAL_CODE = r"\b[A-Z]{3} ?[A-Z]{3} ?\d\d[A-EHLMPRST]\d\d ?[A-Z][\dL-V]{3} ?[A-Z]\b"

_AFTER_PREFIX = r"\)?\s?[-–./\\]?\s?"
_GAP = r"[ \xa0.-]?"
_NUMBERS = (
    # International, but no row of a league table.
    r"(?:\+|00)[1-9]\d?\)?(?![\d ]{0,12} \d \d\d? \d )(?:[ \xa0./-]{0,2}\(?\d\)?){8,12}",
    rf"(?:39)?3[1-9]\d{_AFTER_PREFIX}\d(?:{_GAP}\d){{5,6}}",  # Italian mobile
    rf"0[1-9]\d{{0,2}}{_AFTER_PREFIX}\d\d(?:{_GAP}\d){{4,6}}",  # Italian landline
    r"[2-9]\d\d\)?[ .-]\d{3}[.-]\d{4}",  # North American
)
# After a digit and a mark, only a long run of digits is another number and not the same one.
_NO_DATE = (
    r"(?=[+(\d])(?<![\d+])(?:(?<!\d[.,/-])|(?<=\d{6}[,/-]))(?!\d\d[-/.]\d\d[-/.](?:19|20)\d\d\b)"
)
_NO_AMOUNT = r"(?<!000.000)(?!\d| ?(?:km|lire))"

CONTACTS = (
    pattern(
        r"@|chiocciola|[(\[{]at[)\]}]",
        rf"{_MAILBOX}(?:{_PLAIN_DOMAIN}|{_SPELLED_DOMAIN}|{_MISTYPED_DOMAIN}|{_PROVIDER_ALONE})",
        EMAIL,
    ),
    pattern(
        rf"{_PROVIDER}|\.{_ENDING}",
        # "look at example.org" is no address, so the mailbox or the provider must look like one.
        rf"{_MAILBOX}(?: at (?={_PROVIDER})|(?<=\d) at |[._]\w+ at )"
        rf"(?:[\w-]+{_DOT}){{1,3}}{_ENDING}",
        EMAIL,
    ),
    pattern(
        r"://|www\.|\.[a-z]{2,4}\b", rf"(?:(?:https?|ftp)://|\bwww\.){_REST}|{_BARE_LINK}", URL
    ),
    pattern(r"[a-z]{2}\d\d", rf"\b(?:{_ITALIAN_IBAN}|{_OTHER_IBAN})\b", IBAN),
    pattern(r"[45]\d{3}", _PAYMENT_CARD, IBAN),
    pattern(r"\d[a-z]\d\d", _FISCAL_CODE, FISCAL_CODE),
    pattern(r"\d{3}|[+0]\d", rf"{_NO_DATE}\(?(?:{'|'.join(_NUMBERS)}){_NO_AMOUNT}", PHONE),
    pattern("@", r"(?<![\w@])@(?!USER\b|_@)(?:\w(?:[\w.-]*\w)?| (?-i:[A-Z])\w+)", USER),
)
