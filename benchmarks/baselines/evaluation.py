"""scikit-learn's usual n-gram pipeline, cross-validated on every core. Prints its accuracy.

It reads masked documents and their folds from a JSON file, so only the learning is timed.
"""

import json
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

if __name__ == "__main__":
    data = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    tf_idf = {"min_df": 2, "sublinear_tf": True}
    words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), **tf_idf)
    characters = TfidfVectorizer(analyzer="char", ngram_range=(2, 5), lowercase=False, **tf_idf)
    pipeline = make_pipeline(make_union(words, characters), LinearSVC(class_weight="balanced"))
    scores = cross_val_score(pipeline, data["texts"], data["labels"], cv=data["folds"], n_jobs=-1)
    print(scores.mean())
