"""A POSTagger's model, read from its tables by dicts, and decoded by the general Viterbi."""

import numpy as np

from pykernel import _core
from pykernel._model import state_of
from pykernel.sequence import viterbi

EDGE = (0, 1, 0)


class PlainTagger:
    def __init__(self, tagger):
        self.tagger, n_tags = tagger, len(tagger.tags)
        tables = {name: np.ravel(each) for name, each in state_of(tagger)["tables"].items()}
        stride = n_tags + -n_tags % _core.PosLayout.LANES

        def rows(name, each):
            return tables[f"{name}_weights"].reshape(-1, each, stride)[..., :n_tags].astype(int)

        self.word, self.usage, self.pair = rows("word", 3), rows("usage", 5), rows("pair", 2)
        self.listing, self.affix, self.context = (
            rows(name, 1)[:, 0] for name in ("listing", "affix", "context")
        )
        self.records = tables["words"].view(np.uint16).reshape(-1, 4).tolist()
        self.pilots = tables["words_pilots"].tolist()
        self.affixes = dict(tables["affixes"].view(np.uint32).reshape(-1, 2).tolist())
        self.usual = tables["usual_tags"]
        self.pairs = tables["pair_numbers"].reshape(n_tags + 1, -1)
        self.contexts = tables["context_numbers"].reshape(-1, 2, n_tags + 1)
        self.moves = tables["transitions"].reshape(n_tags + 1, -1).astype(float)

    def patterns(self, key):
        """By the perfect hash of csrc/core/common/perfect_hash.hpp."""
        pilot = self.pilots[(key >> 32) * len(self.pilots) >> 32]
        steered = (key ^ pilot * 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93 % 2**64
        fingerprint, *patterns = self.records[(steered >> 32) * len(self.records) >> 32]
        return patterns if fingerprint == key >> 16 & 0xFFFF else (0, 0, 0)

    def emissions(self, words):
        keys = np.reshape(_core.pos_keys(self.tagger.segmenter, words), (len(words), -1)).tolist()
        found = [self.patterns(key) for key, *_ in keys]
        word, usage, listing = np.array([EDGE, EDGE, *found, EDGE, EDGE]).T
        usual = self.usual[usage]
        scores = []
        for at, (_, *affixes) in enumerate(keys, 2):
            contexts = self.contexts[word[at] if word[at] < len(self.contexts) else 0]
            parts = [
                *(self.word[word[at + 1 - row], row] for row in range(3)),
                *(self.usage[usage[at + 2 - row], row] for row in range(5)),
                self.listing[listing[at]],
                self.pair[self.pairs[usual[at], usual[at + 1]], 0],
                self.pair[self.pairs[usual[at - 1], usual[at]], 1],
                self.context[contexts[0, usual[at - 1]]],
                self.context[contexts[1, usual[at + 1]]],
            ]
            if not word[at]:
                known = (self.affixes.get(key & 0xFFFFFFFF) for key in affixes)
                parts += [self.affix[row] for row in known if row is not None]
            scores.append(sum(parts))
        return np.array(scores, float)

    def tag_words(self, words):
        moves = self.moves
        path, _ = viterbi(self.emissions(words), moves[:-1, :-1], moves[-1, :-1], moves[:-1, -1])
        return [self.tagger.tags[label] for label in path]

    def path_score(self, words, tags):
        path = [self.tagger.tags.index(tag) for tag in tags]
        said = self.emissions(words)[range(len(path)), path].sum()
        return said + self.moves[[-1, *path], [*path, -1]].sum()
