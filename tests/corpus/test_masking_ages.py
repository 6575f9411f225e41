import pytest

from corpus.masking import Masker, stated_ages

mask = Masker().mask

STATEMENTS = {
    "Ho 58 anni": [58],
    "HO 58 ANNI": [58],
    "Io ho quasi vent'anni": [20],
    "Ho ventitré anni": [23],
    "Ho 19anni compiuti da poco": [19],
    "Ho 14 anni, quasi 15": [14],
    "Ho 20 anni (vado per i 21 a dicembre)": [20],
    "Ho\xa058\u200b  anni": [58],
    "Premetto che ho solo 16 anni e mezzo": [16],
    "Ho da poco compiuto 18 anni": [18],
    "Domani compio 40 anni": [40],
    "Di anni ne ho 44": [44],
    "Sono un ragazzo di 22 anni": [22],
    "Sono una trentenne": [30],
    "Sono un 45enne": [45],
    "Età: 22": [22],
    "Età reale: 19": [19],
    "Ora ne ho 13 di anni": [13],
    "Ho 45 anni sulle spalle": [45],
    "Ho ormai raggiunto i 50 anni": [50],
    "Ho un'età di 33 anni": [33],
    "I'm 16 and a half": [16],
    "Anch'io sono dell'89": [],
    "Età: 14 anni": [14],
    "Ho più di 50 anni": [],
    "Non ho ancora 18 anni": [],
    "Ho superato i 60": [],
    "Ho [AGE] anni": [],
    "I'm 17": [17],
    "I am twenty-five years old": [25],
    "I just turned 30 last week": [30],
    "I'm a 34-year-old woman": [34],
    "I'm in my late 40s": [],
    "I`m 16 years old": [16],
    "Essendo dell'82": [],
    "53 anni portati bene": [53],
    "Ho 18 anni da due mesi": [18],
    "Ho una trentina d'anni": [],
    "Sono sulla quarantina": [],
    "Età - 22": [22],
    "Età anagrafica: 51": [51],
    "Oggi spengo 44 candeline": [44],
    "Sono nato a Lodi 48 anni fa": [48],
    "Ne ho compiuti 33": [33],
    "I turn 25 in June": [25],
    "Classe: 1988": [],
    "Tengo 31 años": [31],
    "Sono nata a Roma il 3 marzo 1985": [],
    "Nato il 3/4/85": [],
    "Sono nato nel 1961": [],
    "Sono nata il [BIRTH_DATE]": [],
    "Classe '85": [],
    "Sono del 78": [],
    "Io sono del '92": [],
    "Data di nascita: 12/03/1985": [],
    "Il mio compleanno è il 12 maggio": [],
    "I was born on March 3rd, 1985": [],
}


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_statement_leaves_no_trace(statement):
    assert mask(f"{statement}.") == ""
    assert mask(f"{statement}. Vado a pesca.") == "Vado a pesca."
    assert mask(f"{statement}\nVado a pesca") == "Vado a pesca"
    assert mask(f"Piove! {statement} e vado a pesca.") == "Piove! Vado a pesca."
    assert mask(f"Piove.\n{statement}!!\nVado a pesca.") == "Piove.\nVado a pesca."
    assert mask(f"Vado a pesca. {statement}") == "Vado a pesca."


@pytest.mark.parametrize(("statement", "ages"), STATEMENTS.items())
def test_exact_ages_are_read(statement, ages):
    assert stated_ages(f"Piove. {statement}, e mio nonno ha 80 anni.") == ages


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Mi chiamo Ada, ho 25 anni e vivo qui", "Mi chiamo [NAME] e vivo qui"),
        ("Mi chiamo Ada e ho 25 anni.", "Mi chiamo [NAME]."),
        ("Mi chiamo Ada ed ho 25 anni, vivo qui", "Mi chiamo [NAME], vivo qui"),
        ("mi chiamo ada ho 25 anni vivo qui", "mi chiamo [NAME] vivo qui"),
        ("Sono Sara, 21 anni, nata il 22 -06-1967, di qui", "Sono [NAME], di qui"),
        ("Ciao a tutti, ho 20 anni e vivo qui", "Ciao a tutti, vivo qui"),
        ("malata dal 1996 (ho 40 anni). Spero", "malata dal 1996. Spero"),
        ("sono uno studente di 22 anni appassionato", "sono uno studente appassionato"),
        ("sono un ragazzo di 14 anni che pesca", "sono un ragazzo che pesca"),
        ("mi chiamo Ada ho 30 anni di napoli", "mi chiamo [NAME] di napoli"),
        ("mi presento: Dario, 34 anni, Torino", "mi presento: [NAME], Torino"),
        ("sono Ugo di roma eta 43 e pesco", "sono [NAME] di roma e pesco"),
        ("ho la tua stessa età (24)", "ho la tua stessa età"),
        ("I'm Tom, a 15 year old geek", "I'm [NAME], a geek"),
        ("sono un trentenne di Milano", "sono di Milano"),
        ("tu hai pochi anni, io ne ho 23", "tu hai pochi anni"),
        ("Hi, I'm Tom, 34, from Leeds", "Hi, I'm [NAME], from Leeds"),
        ("alla mia età (58 anni) non corro", "alla mia età non corro"),
        ("un regalo per i miei 50 anni...", "un regalo..."),
        ("sono un 50enne che pesca poco", "pesca poco"),
        ("Sono ugo 22 anni di lodi", "Sono [NAME] di lodi"),
        ("Mi chiamo Ada e sono piccina, 13 anni!", "Mi chiamo [NAME] e sono piccina!"),
        ("gioco da 8 anni, ora ne ho 23 la voglia resta", "gioco da 8 anni, la voglia resta"),
        ("hola, soy Ana, tengo 14 y vivo en Lima", "hola, soy [NAME] y vivo en Lima"),
        ("sono giacomo 41 anni torno qui", "sono [NAME] torno qui"),
        ("sono gianni di lodi eta 43 e pesco", "sono [NAME] di lodi e pesco"),
        ("Eccomi qua, Ugo 45 anni da Lodi", "Eccomi qua, [NAME] da Lodi"),
        ("Nuovo iscritto, 38 anni, sposato", "Nuovo iscritto, sposato"),
        ("maschio 40 anni colesterolo alto", "maschio colesterolo alto"),
        ("Ho due figli e 36 anni, corro", "Ho due figli, corro"),
        ("Mi presento, sono Ugo di anni 56 e pesco", "Mi presento, sono [NAME] e pesco"),
        ("Lui ha 25 anni e io 22.", "Lui ha 25 anni."),
        ("I am a 25 year old student", "I am a student"),
        ("mia figlia è nata il 3/4/2010", "mia figlia è nata il [BIRTH_DATE]"),
    ],
)
def test_the_sentence_closes_over_the_gap(text, masked):
    assert mask(text) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "ho 2 anni di garanzia, ho 25 anni d'esperienza, ho 10 anni più di lui",
        "pesco da 20 anni, sono 35 anni che fumo, sono passati 31 anni, sono ormai 12 anni",
        "fumo da quando ho 14 anni, a 18 anni avevo una Vespa, non ho più 20 anni",
        "lui ha 30 anni, è un classe '87, un 19enne",
        "di canne ne ho 12.",
        "ne ho una trentina, ho una ventina d'anni di esperienza",
        "ciao, vi presento il mio cane, 12 anni, meticcio",
        "mio suocero, classe 1940, guida ancora",
        "oggi faccio 10 anni sul forum",
        "Swatch anni 90, ne ho 30 e basta",
        "tra un mese faccio 10 anni esatti",
        "sono nata a Terni alle 4.20",
        "le gomme sono del 2012 e la classe 125, mulinelli classe 2000-2500",
        "un mulinello classe 2000",
        "il forum è nato nel 2005",
        "I'm 20 minutes late and I am 99.9% sure, when I'm 64.",
    ],
)
def test_other_years_are_no_statement(text):
    assert mask(text) == text
    assert stated_ages(text) == []


def test_years_of_practice_stay_after_an_introduction():
    text = "Mi chiamo Ada, ho 25 anni di esperienza"
    assert mask(text) == text.replace("Ada", "[NAME]")


def test_a_text_is_masked_the_same_with_or_without_a_statement():
    text = "Frulloz, il mio non parte. Sbrunzo"
    assert mask(f"Ho 58 anni. {text}. Sono del 61.") == mask(f"{text}.")


def test_ages_can_be_kept_but_never_a_birth_date():
    text = "ho 25 anni, sono nata il 3/4/85"
    assert Masker(keep_stated_ages=True).mask(text) == "ho 25 anni, sono nata il [BIRTH_DATE]"
