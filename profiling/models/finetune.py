"""Fine-tune a Hugging Face encoder on chunks of each document."""

import numpy as np

from ..features.batch import Array, Batch
from .base import TextClassifier
from .calibration import Calibration, calibrate, inner_folds

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"

_CALIBRATION_FOLDS = 10


class Finetune(TextClassifier):
    """Each chunk is trained on its document's label, and a document scores its chunks' mean.

    Only the weights that training changed are kept; the rest load from the encoder by name.
    With `calibrate`, a tenth of the authors is set aside for that instead of training again.
    """

    word_budget = 0
    uses_encoder = True

    def __init__(
        self,
        task: str | None = "age",
        seed: int = 0,
        encoder: str | None = None,
        calibrate: bool = True,
        epochs: int = 3,
        learning_rate: float = 5e-5,
    ) -> None:
        super().__init__(task, seed, encoder, calibrate)
        self.epochs = epochs
        self.learning_rate = learning_rate

    def _fit(self, batch: Batch, codes: Array) -> None:
        from .network import Network, train

        rows, _ = self._split(batch, codes)
        self.encoder_ = self.encoder or DEFAULT_ENCODER
        network = Network(self.encoder_, len(self.classes_))
        train(network, batch.take(rows), codes[rows], self.epochs, self.learning_rate, self.seed)
        self.weights_ = network.trained_weights()

    def _scores(self, batch: Batch) -> Array:
        from .network import Network

        network = Network(self.encoder_, len(self.classes_))
        network.restore(self.weights_)
        return network.scores(batch)

    def _calibration(self, batch: Batch, codes: Array) -> Calibration:
        _, rows = self._split(batch, codes)
        return calibrate(batch, codes, [(rows, self._as_evidence)])

    def _split(self, batch: Batch, codes: Array) -> tuple[Array, Array]:
        """The rows to train on, and the rows to calibrate on."""
        everything = np.arange(len(batch)), np.arange(0)
        folds = inner_folds(codes, batch.groups(), self.seed, _CALIBRATION_FOLDS)
        return next(folds, everything) if self.calibrate else everything
