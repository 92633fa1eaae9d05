"""The vectorizer that serves."""


class AnalyzerSettings:
    def __init__(
        self,
        words: bool,
        min_gram: int,
        max_gram: int,
        negation: bool,
        redact: bool,
        sublinear: bool,
        normalize: bool,
    ) -> None:
        self.words = words
        self.min_gram = min_gram
        self.max_gram = max_gram
        self.negation = negation
        self.redact = redact
        self.sublinear = sublinear
        self.normalize = normalize
