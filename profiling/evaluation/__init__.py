"""Evaluation that a reviewer can accept: held-out authors, baselines, intervals, paired tests."""

from .design import Design
from .paper import evaluate_paper
from .report import Evaluation
from .results import Result
from .run import evaluate

__all__ = ["Design", "Evaluation", "Result", "evaluate", "evaluate_paper"]
