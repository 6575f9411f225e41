import subprocess
import sys

import numpy as np
import pytest

from corpus.embeddings import DEFAULT_ENCODER, embed
from corpus.errors import CorpusError
from tests.invented import prose

TEXTS = ["Il gatto dorme sul divano.", "", "The gearbox is broken again", prose(1, 40), "😀"]


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    """A folder with a plain, untrained transformer of three layers."""
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "il", "gatto", "dorme"]
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 12, "intermediate_size": 12, "num_hidden_layers": 3}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return str(folder)


def cosines(first, second):
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return (first * second).sum(axis=1) / lengths


def test_vectors_match_the_stock_ones_and_loading_needs_no_network(default_encoder, monkeypatch):
    from corpus.embeddings.encoder import load_model

    attempts = []
    monkeypatch.setattr("socket.socket.connect", lambda *address: attempts.append(address))
    stock = load_model(DEFAULT_ENCODER).encode(TEXTS)
    assert not attempts
    assert cosines(embed(TEXTS), stock).min() > 0.99


def test_a_vector_is_the_same_cached_or_fresh_in_any_company(
    default_encoder, tmp_path, monkeypatch
):
    together = embed([*TEXTS, "Il cane dorme sul divano."])
    assert together.dtype == np.float32
    assert (embed(TEXTS) == together[:-1]).all()
    monkeypatch.setenv("CORPUS_CACHE", str(tmp_path))
    assert (embed(TEXTS[:1]) == together[:1]).all()
    assert embed([]).shape == (0, together.shape[1])


def test_the_end_of_a_long_text_counts_as_much_as_its_start(default_encoder):
    cats, cars = "Il gatto dorme sul divano. " * 40, "Il motore perde olio e non parte. " * 35
    both, first, last = embed([cats + cars, cats, cars])[:, None]
    assert cosines(both, first + last) > 0.95 > cosines(both, first)


@pytest.mark.parametrize(
    "change", [None, lambda _: None, lambda operator: lambda *given: operator(*given) * 0]
)
def test_changed_8_bit_operators_leave_the_model_as_it_is(monkeypatch, change):
    import torch
    from transformers import BertConfig, BertModel

    from corpus.embeddings.quantizing import quantize

    if change:
        operator = change(torch.ops.onednn.qlinear_pointwise)
        monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", operator)
    sizes = {"hidden_size": 48, "intermediate_size": 48, "num_hidden_layers": 1}
    model = BertModel(BertConfig(vocab_size=10, initializer_range=0.2, **sizes))
    layers = model.encoder.layer
    on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    assert quantize(model) == (model.encoder.layer is not layers) == (on_x86 and not change)


def test_a_plain_encoder_from_a_mirror_is_not_downloaded_again(monkeypatch):
    from corpus.embeddings import encoder

    cached = {"config.json": "somewhere"}
    monkeypatch.setattr(encoder, "try_to_load_from_cache", lambda _, file: cached.get(file))
    for is_sentence_encoder in (False, True):
        monkeypatch.setattr(encoder, "file_exists", lambda *_, has=is_sentence_encoder: has)
        assert encoder._is_local("someone/encoder") is not is_sentence_encoder


def test_a_cached_call_does_not_import_torch(default_encoder):
    embed(["ciao"])
    code = "import sys, corpus.embeddings as e; e.embed(['ciao']); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_layers_are_mean_hidden_states_side_by_side(tiny_encoder):
    from transformers import AutoModel, AutoTokenizer

    tokens = AutoTokenizer.from_pretrained(tiny_encoder)(TEXTS[0], return_tensors="pt")
    states = AutoModel.from_pretrained(tiny_encoder)(**tokens, output_hidden_states=True)
    means = [states.hidden_states[layer][0].mean(dim=0).detach().numpy() for layer in (2, 0)]
    found = embed(TEXTS, tiny_encoder, layers=(2, 0))
    assert found[0] == pytest.approx(np.concatenate(means), abs=0.03)
    with pytest.raises(CorpusError, match="layers 0 to 3"):
        embed(TEXTS, tiny_encoder, layers=(4,))


def test_a_folder_trained_anew_is_not_answered_from_the_cache(tiny_encoder):
    from transformers import BertConfig, BertModel

    before = embed(TEXTS, tiny_encoder)
    BertModel(BertConfig.from_pretrained(tiny_encoder)).save_pretrained(tiny_encoder)
    assert not np.allclose(before, embed(TEXTS, tiny_encoder))


def test_an_encoder_that_cannot_be_had_names_the_way_out(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name in ("nobody/no-such-encoder", str(tmp_path)):
        with pytest.raises(CorpusError, match="pass its folder to --encoder"):
            embed(TEXTS, name)
