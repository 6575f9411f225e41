import pickle
import re
import subprocess
import sys

import pytest
import wordfreq

from corpus.database import Database, insert_new
from corpus.database.schema import nicknames
from corpus.masking import PLACEHOLDERS, Masker
from corpus.masking.remembering import remember_nicknames
from corpus.masking.vocabulary import LANGUAGES, commonness, italian_zipf
from corpus.readers import read_records

NICKNAMES = ["Gattonero77", "~Lord_Drakko~", "Luna", "casa", "Allora", "Il Conte", "user", "Zaffy"]
NICKNAMES += ["Marco", "Ferrari", "Lupo solitario", "Brontolix91", "zio pino 83", "Naruto94"]
NICKNAMES += ["xXSbrindolXx", "il_Duca_Storto", "GufoGrigio71", "Ciao", "Maestro", "tom of finland"]
NICKNAMES += ["Millennio", "Scusatemi77", "Anch_io", "marmitta", "new user"]
NICKNAMES += ["DarkZurlok", "Honda Hornet 600", "OnePiece", "Fiat500"]


@pytest.fixture(scope="module")
def masker(tmp_path_factory):
    with Database(tmp_path_factory.mktemp("masking") / "corpus.db") as db:
        with db.write() as connection:
            remember_nicknames(connection, db.key, NICKNAMES)
        return Masker(db)


@pytest.fixture
def mask(masker):
    return masker.mask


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
    ("per me brontolix sbaglia, e Brontolix92 pure", "per me [USER] sbaglia, e [USER] pure"),
    ("lo sa ziopino83, o ziopino, o zio pino", "lo sa [USER], o [USER], o [USER]"),
    ("secondo drakko e dark zurlok; ciao naruto", "secondo [USER] e [USER]; ciao [USER]"),
    ("Grazie Renato, a presto. Tullio", "Grazie [NAME], a presto. [NAME]"),
    ("sono ettore, sono ETTORE, sono Élodie", "sono [NAME], sono [NAME], sono [NAME]"),
    ("sono Kevin, 27 anni", "sono [NAME]"),
    ("ne ho parlato con Giulia e con marcello", "ne ho parlato con [NAME] e con [NAME]"),
    ("l'ho presa da Mario Rossi e Ugo Sbrunzoni", "l'ho presa da [NAME] e [NAME]"),
    (
        "grazie Frulloz e Kevin! Il trucco di frulloz va",
        "grazie [NAME] e [NAME]! Il trucco di [NAME] va",
    ),
    ("Frulloz, il mio non parte", "[NAME], il mio non parte"),
    (
        "come dice frulloz, va pulito.\nSaluti\nSbrunzo",
        "come dice [NAME], va pulito.\nSaluti\n[NAME]",
    ),
    ("Ciao Chiara. ciao rosa. Massimo, che dici?", "Ciao [NAME]. ciao [NAME]. [NAME], che dici?"),
    (
        "l'ha venduta frulloz77 [QUOTE=Gufo Blu,1/2/2019]",
        "l'ha venduta [USER] [QUOTE=[USER],1/2/2019]",
    ),
    ("Thanks Mike, I went there with Sarah", "Thanks [NAME], I went there with [NAME]"),
    (
        "Grande Fabione! Saluti anche a Michele17 e simona_10",
        "Grande [NAME]! Saluti anche a [USER] e [USER]",
    ),
    ("ci sono Giacomo (frulloz) e @Zurl e Sbrunzo", "ci sono [NAME] ([NAME]) e [USER] e [NAME]"),
    ("sono ANGELO, grazie gimbo", "sono [NAME], grazie [NAME]"),
    ("codice amico: 1234-5678-9012, vedi ?t=123&st=15", "codice amico: [USER], vedi [URL]"),
    ("it 60 x 05428 11101\n000000123456, 347_555_0182", "[IBAN], [PHONE]"),
    ("via roma 12, milano. Grazie Ildebrando", "[ADDRESS], milano. Grazie [NAME]"),
    ("skype: ada.neri", "skype: [USER]"),
    ("347/555/0182, 347 - 555 - 0182, (415) 555 0182", "[PHONE], [PHONE], [PHONE]"),
    ("+44 20 7946 0958 o 0041 79 555 01 82 o 07400 123456", "[PHONE] o [PHONE] o [PHONE]"),
    ("cell 3 4 7 5 5 5 0 1 8 2, grazie", "cell [PHONE], grazie"),
    ("chiamami al tre quattro sette cinque cinque cinque 0182", "chiamami al [PHONE]"),
    ("IT 60 X 05428 11101 000000123456 grazie", "[IBAN] grazie"),
    ("it60x0542811101000000123456, de89 3704 0044 0532 0130 00", "[IBAN], [IBAN]"),
    ("IBAN:GB82-WEST-1234-5698-7654-32 ok", "IBAN:[IBAN] ok"),
    ("3782 822463 10005, 5555.5555.5555.4444, 6011000990139424", "[IBAN], [IBAN], [IBAN]"),
    ("cf RSS MRA 85T10 A562S, p.iva 00743110157", "cf [FISCAL_CODE], p.iva [FISCAL_CODE]"),
    ("LUCIAVERDI.IT, luciaverdi.ch, luciaverdi.info", "[URL], [URL], [URL]"),
    ("abito in via Giuseppe Verdi, 12/b - 20121 Milano.", "abito in [ADDRESS]."),
    ("sto in viale dei tigli 7, o in P.zza San Marco n. 3", "sto in [ADDRESS], o in [ADDRESS]"),
    ("I live at 42 Maple Street now", "I live at [ADDRESS] now"),
    ("mi chiamo Isabella Turco e scrivo", "mi chiamo [NAME] e scrivo"),
    ("Sbrunzo certo ti capisco", "[NAME] certo ti capisco"),
    ("frulloz appena puoi dimmi", "[NAME] appena puoi dimmi"),
    ("No Sbrunzo, non è quello", "No [NAME], non è quello"),
    ("lo dice il buon Sbrunzo. Un grazie a Frulloz", "lo dice il buon [NAME]. Un grazie a [NAME]"),
    ("ci siamo io e Sbrunzo, nel post di Frulloz", "ci siamo io e [NAME], nel post di [NAME]"),
    (
        "c'erano Giulia,Sbrunzo e poi Fabietto con Giampi",
        "c'erano [NAME],[NAME] e poi [NAME] con [NAME]",
    ),
    ("lo vende Lupo83 o frulloz85rm", "lo vende [USER] o [USER]"),
    (
        "punti: zurlok77 14 sbrunzaldo 12 frulloz91 11 Grumpel68 9",
        "punti: [USER] 14 [USER] 12 [USER] 11 [USER] 9",
    ),
    ("sto in località Pian del Lago 7, luciaverdi.at", "sto in [ADDRESS], [URL]"),
    ("guarda su luciaverdi.se", "guarda su [URL]"),
    ("skype per informazioni: ada-n90", "skype per informazioni: [USER]"),
    ("il codice è 1234 5678 9012", "il codice è [USER]"),
    ("sono E\u0301lodie, con Nicolo\u0300 e Ada", "sono [NAME], con [NAME] e [NAME]"),
    ("la bici d'Ettore. Sono il Gianni di Lodi", "la bici d'[NAME]. Sono il [NAME] di Lodi"),
    ("I spoke to John Smith and to Sarah O'Hara", "I spoke to [NAME] and to [NAME]"),
    ("Best wishes\nJenny x", "Best wishes\n[NAME] x"),
    ("Ciao Paola, hai visto? Auguroni Ugo!", "Ciao [NAME], hai visto? Auguroni [NAME]!"),
    ("per me sbrindol e DucaStorto sbagliano", "per me [USER] e [USER] sbagliano"),
    ("la canna di gufo grigio, o di tom of finland", "la canna di [USER], o di [USER]"),
    ("presenti: marmitta. Per me marmitta sbaglia", "presenti: [USER]. Per me [USER] sbaglia"),
    ("grazie Maestro", "grazie [USER]"),
    ("RSSMRA85T10A562S", "[FISCAL_CODE]"),
    ("347*555*0182, o 34 75 55 01 82", "[PHONE], o [PHONE]"),
    ("cell3475550182 o 3 4 7 5 5 5 0 1 8 2", "cell[PHONE] o [PHONE]"),
    ("IT60X0542811101000000123456causale", "[IBAN]causale"),
    ("c/c postale n. 12345678, iva IT00743110157", "c/c postale n. [IBAN], iva [FISCAL_CODE]"),
    ("ada#libero.it, ada (a) libero.it, ada chiocciolina gmail.com", "[EMAIL], [EMAIL], [EMAIL]"),
    ("ada.d'amico@example.it.Grazie", "[EMAIL].Grazie"),
    ("www punto adaneri punto it, adaneri[.]it, adaneri(dot)com", "[URL], [URL], [URL]"),
    ("Via Appia 1150, via F.lli Rosselli 12bis", "[ADDRESS], [ADDRESS]"),
    ("sto in via Foscolo al numero 9", "sto in [ADDRESS]"),
    # A nickname clipped to its first letters.
    ("per me bronto sbaglia, come dice Gatton", "per me [USER] sbaglia, come dice [USER]"),
    # Clues that are too weak alone.
    ("Kevin i bulloni li hai cambiati?", "[NAME] i bulloni li hai cambiati?"),
    ("ciaooo Frullo!!! graziee milleee sbrunz", "ciaooo [NAME]!!! graziee milleee [NAME]"),
    ("grazie per la risposta Falco", "grazie per la risposta [NAME]"),
    ("non saprei zurly, io userei il trapano", "non saprei [NAME], io userei il trapano"),
    ("lo vende Sbrunzoni Ettore, o Ada N.", "lo vende [NAME], o [NAME]."),
    ("sentite paolo sbrunzazzo o Gianni frulloni", "sentite [NAME] o [NAME]"),
    ("lista: 1)Giulia 2)Frullox 3)Ugo", "lista: 1)[NAME] 2)[NAME] 3)[NAME]"),
    ("Grazieee Ettore", "Grazieee [NAME]"),
    (
        "and then harriet told me that the bus was late",
        "and then [NAME] told me that the bus was late",
    ),
]
ORDINARY = [
    "grazie mille, e scusate. Anch'io ho cambiato la marmitta",
    "a new [USER] here",
    "Frullomon",
    "Sbrunzo!",
    "largo circa 40 cm, via HDMI 2, corso di chimica 1",
    "estratti 05 12 33 47 81, ram 3200 16-18-18-38",
    "Ciao vespisti, vendo Ciao Piaggio. Una pizza Margherita a Vittorio Veneto",
    "Anch'io ho visto. Dov'eri? Proveró anche io",
    "Ciao, purtroppo ho finito. Sono felice, grazie del riassunto",
    "Vale la pena? Massimo 3 a testa. Serena domenica",
    "in Emilia Romagna e nel Friuli Venezia Giulia",
    "il motore classe 1950, in piazza dalle 15",
    "Spiegatemi come hai fatto. Notiziona....grazie. Grazie! Leggevo ieri",
    "Oilà, negli anni80 e a Euro88, sulla strada statale 36",
    "qulcuno ti ha risposto? Nick: vedi sopra",
    "monta l'Aurora a Morro d'Alba",
    "안녕하세요! Ciao a tutti",
    "aperto 09.00-12.30, costa 35000-40000 euro, bmw 320 330 335, giri 4000 4500 5000 5500",
    "vendo casco.info in privato, su 3550 @3.3 GHz, in Blu-Ray, 10 Hard Drive",
    "da 350.000-400.000, codice 0280158117",
    "I know what I like.it is fine",
    "CLASSIFICA 9 VIA VOLTA 8 VIA REDI P.11, VIA CELLI 3-3",
    "Bayern 33 321 183 67 71 639 322 +317 433 5 10 18 28, GSM 850/900/1800/1900",
    "guardo Naruto e One Piece sulla mia Honda, o sulla Fiat 500",
    "Francesco Totti ha segnato al San Paolo, ma preferisco Michael Jackson",
    "Ciao ragazzi, grazie mille! Grazie Ahahah. Sono ben contento, sono Pugliese",
    "la rosa è chiara, al massimo. Vale la pena? Chiara vittoria.",
    "abito in via Verdi, nel corso del 2010, in piazza con 20 amici",
    "ciao\xa0a\u200b tutti 👨\u200d👩\u200d👧",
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


@pytest.mark.parametrize("invisible", ["\u200b", "\xad", "\u2060", "\u200e", "\ufeff"])
@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\t", "  "])
def test_invisible_characters_hide_nothing(mask, invisible, space):
    text = "Mi chiamo Ada Neri, ada@example.org, 347 1234567, dillo a brontolix"
    hidden = space.join(invisible.join(word) for word in text.split(" "))
    assert mask(hidden).replace(invisible, "").replace(space, " ") == mask(text)
    assert mask(text) == "Mi chiamo [NAME], [EMAIL], [PHONE], dillo a [USER]"


def test_the_hashes_of_whole_nicknames_still_work_and_gain_their_forms(db):
    whole = db.key.digest("zio frulloz 23")
    row = {"anchor_digest": db.key.digest("frulloz"), "anchor_index": 1, "length": 3}
    with db.write() as connection:
        insert_new(connection, nicknames, [{"digest": whole, **row}])
    text = "per Zio Frulloz 23 sbaglia ziofrulloz"
    assert Masker(db).mask(text) == "per [USER] sbaglia ziofrulloz"
    with db.write() as connection:
        remember_nicknames(connection, db.key, ["Zio Frulloz 23"])
    assert Masker(db).mask(text) == "per [USER] sbaglia [USER]"


def test_a_masker_can_be_sent_to_another_process(masker):
    assert masker.mask("per zaffy") == "per [USER]"
    assert pickle.loads(pickle.dumps(masker)).mask("per zaffy. Ho 20 anni") == "per [USER]."


def test_creating_a_masker_loads_no_library():
    code = "import sys; from corpus.masking import Masker; Masker(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"phonenumbers", "regex", "sqlalchemy", "stdnum", "wordfreq"} & set(loaded)


@pytest.mark.parametrize("language", LANGUAGES)
def test_word_lists_are_read_as_wordfreq_reads_them(language):
    frequencies = wordfreq.get_frequency_dict(language, "small")
    for word in list(frequencies)[::500]:
        assert commonness(word, language) == pytest.approx(wordfreq.freq_to_zipf(frequencies[word]))


def test_rare_italian_words_are_read_as_wordfreq_reads_them():
    frequencies = wordfreq.get_frequency_dict("it", "large")
    for word in list(frequencies)[::500]:
        zipf = wordfreq.freq_to_zipf(frequencies[word])
        assert italian_zipf(word) == pytest.approx(zipf if zipf > 1.505 else 0)


def test_stated_ages_can_be_kept():
    assert Masker(keep_stated_ages=True).mask("ho 25 anni, a@b.it") == "ho 25 anni, [EMAIL]"


def test_no_address_in_tag_it_survives_and_few_words_change(real_data):
    texts = [record.text for record in read_records(real_data / "tag-it/training_filtered.csv")]
    masked = "\n".join(map(Masker().mask, texts))
    address = re.compile(r"\S+@\S+\.[A-Za-z]{2,}")
    assert len(address.findall("\n".join(texts))) > 10
    assert not address.findall(masked)
    assert sum(map(masked.count, PLACEHOLDERS)) < 0.01 * len(masked.split())
