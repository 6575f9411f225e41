import pytest

from corpus.errors import CorpusError
from corpus.text import parsing
from corpus.text.parsing import parse, require_model, sentences
from tests.conftest import unavailable


def test_tokens_spell_the_text_and_form_one_tree_a_sentence(monkeypatch):
    try:
        require_model("it")
    except CorpusError:
        unavailable("spaCy's Italian model")
    texts = ["I gatti  dormono, vedi ([URL])\n\nDomani piove.", ""]
    tokens, nothing = parse(texts, "it")
    assert nothing == []
    spelled = "".join(token.form + " " * token.space_after for token in tokens)
    assert spelled == "I gatti dormono, vedi ([URL]) Domani piove. "
    assert "[URL]" in [token.form for token in tokens]
    cats = tokens[1]
    assert (cats.lemma, cats.pos, cats.dependency, cats.head) == ("gatto", "NOUN", "nsubj", 1)
    assert sentences(tokens)[-1][0].form == "Domani"
    for sentence in sentences(tokens):
        assert [token.head for token in sentence].count(0) == 1
        assert all(0 <= at + token.head < len(sentence) for at, token in enumerate(sentence))
    monkeypatch.delattr(parsing, "_pipeline")
    assert list(parse(texts, "it")) == [tokens, []]


def test_a_missing_model_gives_the_install_line(monkeypatch):
    monkeypatch.setitem(parsing.SPACY_MODELS, "it", "it_not_installed")
    with pytest.raises(CorpusError, match="python -m spacy download it_not_installed"):
        parse(["ciao"], "it")
    with pytest.raises(CorpusError, match="no parser for the language 'xx'"):
        parse(["ciao"], "xx")
