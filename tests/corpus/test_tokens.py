import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import CorpusError
from corpus.exporting import Shape, export
from corpus.masking import PLACEHOLDERS
from corpus.selection import Selection
from corpus.text.parsing import require_model
from corpus.text.tokens import Tokenizer
from tests.conftest import unavailable
from tests.invented import load, prose

TOKENIZER = Tokenizer(PLACEHOLDERS)
EMOTICONS = "^^ ^_^ :-) :))) ;) :( :'( :D :-P xD XDD <3 -.- >_< *_* o.O T_T ç_ç =) :/ :lol:"
EMOJI = "👍🏽 🇮🇹 ❤️ 👨‍👩‍👧 1️⃣ 🏳️‍🌈"


@pytest.mark.parametrize("face", [*EMOTICONS.split(), *EMOJI.split()])
def test_an_emoticon_is_one_token(face):
    assert TOKENIZER.split(f"sì {face}, ecco") == ["sì", face, ",", "ecco"]
    assert TOKENIZER.kind(face) == "emoticon"


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("ciao^^ bene:-) sì:D", "ciao ^^ bene :-) sì :D"),
        ("bravo👍🏽👍🏽🇮🇹🇫🇷 :lol::lol:", "bravo 👍🏽 👍🏽 🇮🇹 🇫🇷 :lol: :lol:"),
        ("nota:Dio (ore 10:30) (vedi 8)", "nota : Dio ( ore 10:30 ) ( vedi 8 )"),
        ("dell'acqua c’è un po' 'così'", "dell' acqua c’ è un po' ' così '"),
        ("I don't, it's l'IVA", "I do n't , it 's l' IVA"),
        ("vedi:[URL] [OT] l'[NAME]", "vedi : [URL] [ OT ] l' [NAME]"),
        ("ma...davvero?! 1.000,50€ _no_", "ma ... davvero ?! 1.000,50 € _ no _"),
        ("नमस्ते perche\u0300", "नमस्ते perche\u0300"),
    ],
)
def test_tokens(text, tokens):
    assert TOKENIZER.split(text) == tokens.split()


@given(st.text() | st.text("ab8D :;)(^_-'.<3[]\n👍🏽\u200d\ufe0f"))
def test_tokens_spell_the_text(text):
    spelled = "".join(token + " " * space for token, space in TOKENIZER.spaced(text))
    assert spelled.split() == text.split()


@pytest.mark.parametrize("annotate", [False, True])
def test_token_exports_use_it_and_carry_every_field(db, tmp_path, annotate):
    if annotate:
        try:
            require_model("it")
        except CorpusError:
            unavailable("spaCy's Italian model")
    text = f"{prose(1)} ^^ bene:-) 👍🏽🇮🇹 \u200b ------ \u00ad §§"
    row = {"author": "u1", "text": text, "age": 34, "date": "2019-05-01", "Città": 'a "b" & c'}
    load(db, tmp_path, [row], labels={"città": "Città"})
    for name in ("conllu", "vertical"):
        shape = Shape(split="none", unit="post", format=name, annotate=annotate)
        export(db, tmp_path / name, Selection(), shape)
    conllu = (tmp_path / "conllu" / "all.conllu").read_text(encoding="utf-8")
    vertical = (tmp_path / "vertical" / "all.vrt").read_text(encoding="utf-8")
    lines = [line.split("\t") for line in conllu.splitlines() if "\t" in line]
    tags = {columns[1]: columns[3] for columns in lines}
    assert {tags[face] for face in ("^^", ":-)", "👍🏽", "🇮🇹")} == {"SYM" if annotate else "_"}
    assert "SPACE" not in tags.values()
    forms = [line.split("\t")[0] for line in vertical.splitlines() if line[0] != "<"]
    assert forms == [columns[1] for columns in lines]
    assert {"# age = 34", "# year = 2019", '# città = a "b" & c'} <= set(conllu.splitlines())
    for attribute in ('age="34"', 'year="2019"', 'citta="a &quot;b&quot; &amp; c"'):
        assert attribute in vertical
