import re

import pytest

from corpus.masking import PLACEHOLDERS, Masker
from corpus.masking.remembering import remember_nicknames
from corpus.readers import read_records

NICKNAMES = ["Gattonero77", "~Lord_Drakko~", "Luna", "casa", "Allora", "Il Conte", "user", "Zaffy"]
NICKNAMES += ["Marco", "Ferrari", "Lupo solitario"]


@pytest.fixture
def mask(db):
    with db.write() as connection:
        remember_nicknames(connection, db.key, NICKNAMES)
    return Masker(db).mask


CASES = [
    ("scrivi a ada.b+x@posta.example.org.", "scrivi a [EMAIL]."),
    ("ada (at) gmail.com o ada @example.it o ada@hotmail", "[EMAIL] o [EMAIL] o [EMAIL]"),
    ("ada chiocciola libero punto it", "[EMAIL]"),
    ("(http://example.org/a?b=1), www.example.org!", "([URL]), [URL]!"),
    ("su prova.forumfree.it/?t=5 o youtu.be/a1b", "su [URL] o [URL]"),
    ("tel. 347 1234567, +39 06 1234 5678 o 02/12345678", "tel. [PHONE], [PHONE] o [PHONE]"),
    ("cell:3471234567 o 347-12.34.567", "cell:[PHONE] o [PHONE]"),
    ("IT60 X054 2811 1010 0000 0123 456 GRAZIE", "[IBAN] GRAZIE"),
    ("DE89370400440532013000, 4023 6004 1234 5678", "[IBAN], [IBAN]"),
    ("cf rssmra85t10a562s", "cf [FISCAL_CODE]"),
    ("@pippo_1: come dice @ Pluto", "[USER]: come dice [USER]"),
    ("Mi chiamo Maria De Rossi e vivo qui", "Mi chiamo [NAME] e vivo qui"),
    ("mi chiamo marco e scrivo", "mi chiamo [NAME] e scrivo"),
    ("Ciao a tutti, sono Giulia", "Ciao a tutti, sono [NAME]"),
    (
        "Nome e Cognome:Ada Neri\nSono Ugo da Catania",
        "Nome e Cognome:[NAME]\nSono [NAME] da Catania",
    ),
    ("Ciao a tutti!\nSono Mario Rossi", "Ciao a tutti!\nSono [NAME]"),
    ("mi chiamo mario rossi vengo da qui", "mi chiamo [NAME] vengo da qui"),
    ("MI CHIAMO MARIO ROSSI E SCRIVO", "MI CHIAMO [NAME] E SCRIVO"),
    ("Mi chiamo Gian-Luca Maria De Luca.", "Mi chiamo [NAME]."),
    ("3471234567/3331234567, 347 / 1234567", "[PHONE]/[PHONE], [PHONE]"),
    ("393471234567 o 02-2012 3456 o 393\\5353708", "[PHONE] o [PHONE] o [PHONE]"),
    ("ada.neri at example.it, ada@example,it, t.me/ada", "[EMAIL], [EMAIL], [URL]"),
    ("Marco mi ha scritto, quoto marco", "[USER] mi ha scritto, quoto [USER]"),
    ("Lupo solitario è bravo", "[USER] è bravo"),
    ("my name is John", "my name is [NAME]"),
    ("come dice gattonero77, e lord drakko...zaffy", "come dice [USER], e [USER]...[USER]"),
    ("per me Luna sbaglia, dillo a Il Conte", "per me [USER] sbaglia, dillo a [USER]"),
    ("Luna, vieni con noi? ciao luna", "[USER], vieni con noi? ciao [USER]"),
]
ORDINARY = [
    "Allora, torno a casa a guardare la luna. Casa dolce casa, dice il conte.",
    "ho una Ferrari, le migliori sono Honda e Ducati",
    "ho 25 anni di esperienza, da 10 anni",
    "costa 350.000.000 lire, il 03/04/2010 12 volte, 300 400 500 km, anni 2008 2009 2010",
    "mi chiamo fuori, non mi chiamo così",
    "fatto.come detto e/o no.it's fine, 150cv @ 6000 giri, a 90 km/h",
    "I'm 20 minutes late and I am 99.9% sure",
    "le gomme sono del 2012 e la classe 125",
    "#USER# e @USER sono [USER] per noi",
]


@pytest.mark.parametrize(("text", "masked"), CASES)
def test_personal_details_are_masked_once(mask, text, masked):
    assert mask(text) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_words_stay(mask, text):
    assert mask(text) == text


def test_stated_ages_can_be_kept():
    assert Masker(keep_stated_ages=True).mask("ho 25 anni, a@b.it") == "ho 25 anni, [EMAIL]"


def test_no_address_in_tag_it_survives_and_few_words_change(real_data):
    texts = [record.text for record in read_records(real_data / "tag-it")]
    masked = "\n".join(map(Masker().mask, texts))
    address = re.compile(r"\S+@\S+\.[A-Za-z]{2,}")
    assert len(address.findall("\n".join(texts))) > 20
    assert not address.findall(masked)
    assert sum(map(masked.count, PLACEHOLDERS)) < 0.01 * len(masked.split())
