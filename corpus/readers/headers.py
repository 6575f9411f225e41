"""The names that columns go by."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from .base import ReadOptions


@lru_cache(maxsize=4096)
def header_name(cell: str) -> str:
    """A header without regard to case or spacing: ` Birth Date` is `birth_date`."""
    name = unicodedata.normalize("NFC", cell).strip().strip("\"'\ufeff").strip().lower()
    return re.sub(r"[\s_-]+", "_", name)


@lru_cache(maxsize=4096)
def bare_name(header: str) -> str:
    """A header's letters and digits, less any note in brackets: `User.ID (int)` is `userid`."""
    return re.sub(r"(?<=.)\(.*\)|[\W_]", "", header_name(header))


def _bare(names: str) -> tuple[str, ...]:
    return tuple(map(bare_name, names.split()))


PERSON_WORDS = _bare(
    "author autore autor user utente usuario poster member participant partecipante speaker "
    "parlante informant informante writer blogger respondent account sender "
    "membro scrivente auteur utilisateur benutzer"
)
_IDS = tuple(name for word in PERSON_WORDS for name in (f"{word}id", f"id{word}", f"{word}idstr"))
NICKNAMES = (
    *_bare("username nickname nick screen_name nome_utente nome_autore pseudonym pseudonimo"),
    "postusername",
    *(
        word + end
        for end in ("username", "screenname", "nickname", "name")
        for word in PERSON_WORDS
    ),
    *PERSON_WORDS,
)

OF_THE_AUTHOR = ("age", "gender", "birth_date")

# By field, the best first. A column of such a name holds that field, or the file is refused.
SURE_NAMES = {
    "author": (*_bare("author autore author_id"), *_IDS, *NICKNAMES),
    "text": _bare("text testo sentence"),
    "age": _bare("age età eta"),
    "birth_date": _bare("birth_date data_di_nascita date_of_birth"),
    "date": _bare("date data"),
    "gender": _bare("gender sesso genere sex"),
    "forum": ("forum",),
    "topic": ("topic",),
    "irony": ("irony", "ironia"),
}
# These are taken only if their values bear them out.
LIKELY_NAMES = {
    "text": _bare(
        "body content contenuto message messaggio post post_text post_content full_text cooked "
        "comment commento comment_text tweet tweet_text texto"
    ),
    "age": _bare("anni edad age_group age_range fascia_d'età fascia_di_età fascia_età"),
    "birth_date": _bare(
        "data_nascita birthday dob birth_year year_of_birth anno_di_nascita anno_nascita yob "
        "nascita born"
    ),
    "date": _bare(
        "created_utc created_at created posted_at post_date post_time creation_time timestamp "
        "datetime data_ora data_e_ora fecha time year anno"
    ),
    "gender": _bare("sexo género"),
    "forum": _bare("subreddit forum_name"),
}
# In a table these are as likely to count posts as to hold them.
LISTS_OF_POSTS = _bare("texts testi posts tweets messages messaggi comments commenti documents")


def text_headers(columns: Mapping[str, str]) -> tuple[str, ...]:
    """The headers that may hold the text."""
    return (columns["text"],) if "text" in columns else SURE_NAMES["text"] + LIKELY_NAMES["text"]


def author_headers(options: ReadOptions) -> tuple[str, ...]:
    """The headers that may tell apart the rows of a table of authors."""
    given = options.columns.get("author")
    return (*([given] if given else []), *SURE_NAMES["author"], "id")


def author_facts(options: ReadOptions) -> tuple[str, ...]:
    """The headers that say something of an author."""
    given = [options.columns[field] for field in OF_THE_AUTHOR if field in options.columns]
    usual = (name for field in OF_THE_AUTHOR for name in SURE_NAMES[field] + LIKELY_NAMES[field])
    return (*given, *options.labels.values(), *usual)
