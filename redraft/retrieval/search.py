"""BM25 over the passages of one request."""

from collections.abc import Sequence

from redraft.domain.material import Passage
from redraft.text import terms


class Index:
    def __init__(self, passages: Sequence[Passage]) -> None:
        # Loads numpy, which requests without a topic never need.
        import bm25s

        self._passages = list(passages)
        # The empty term keeps a passage with no words from being an empty document.
        corpus = [terms(f"{passage.heading}\n{passage.text}") or [""] for passage in passages]
        self._bm25 = bm25s.BM25(k1=1.2)
        if corpus:
            self._bm25.index(corpus, show_progress=False)

    def search(self, query: str, limit: int) -> list[Passage]:
        """The best matches first. A passage that shares no term with the query is no match."""
        return [passage for passage, _ in self.scored(query)[:limit]]

    def scored(self, query: str) -> list[tuple[Passage, float]]:
        wanted = list(dict.fromkeys(terms(query)))
        if not wanted or not self._passages:
            return []
        scores = self._bm25.get_scores(wanted)
        ranked = (-scores).argsort(kind="stable")[: (scores > 0).sum()]
        return [(self._passages[at], float(scores[at])) for at in ranked]
