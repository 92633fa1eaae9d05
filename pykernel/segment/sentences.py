"""Finding sentences."""

from pykernel import _core
from pykernel.segment.crf import default_segmenter


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Find where each sentence lies.

    A sentence ends with a run of 。！？；… and closing quotes, or at a line break. A full stop ends
    one only before white space.

    Parameters
    ----------
    text : str
        Of at most 16 million characters.

    Returns
    -------
    list of (int, int)
        Each sentence is `text[start:end]`, without the white space around it.

    Examples
    --------
    >>> split_sentences("他说：“好！”我走了。 再见")
    [(0, 7), (7, 11), (12, 14)]
    """
    return _core.sentence_spans(default_segmenter(), text)
