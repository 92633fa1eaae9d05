"""examples/service.py, with rjieba and scikit-learn in place of pykernel's model."""

import os
import pickle
from pathlib import Path

from examples import service

pipeline = pickle.loads(Path(os.environ["PIPELINE"]).read_bytes())


class Model:
    def predict_one(self, text):
        scores = pipeline.decision_function([text])[0]
        return pipeline.classes_[scores.argmax()], float(scores.max())


service.model, app = Model(), service.app
