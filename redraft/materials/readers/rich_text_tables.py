"""RTF has no spans: a cell over two columns is only wider, and pandoc would slide the next ones left."""

from bisect import bisect

_NEAR = 60
"""Edges within so many twips are one."""
_MOST_COLUMNS = 64


class WideCells:
    """Follows the codes as they are written, and adds an empty cell for each further column of a wide one."""

    def __init__(self, written: list[str]) -> None:
        self._written = written
        self._rows: list[list[tuple[int, int]]] = []
        self._edges: list[int] = []
        self._cells: list[int] = []
        self._in_cell = False

    def follow(self, word: str, number: int) -> None:
        """To be called just before the code is written."""
        match word:
            case "trowd":
                self._edges = []
            case "cellx":
                self._edges.append(number)
            case "cell":
                self._cells.append(len(self._written))
            case "row":
                self._rows.append(list(zip(self._edges, self._cells, strict=False)))
                self._cells = []
            case "intbl" | "pard":
                self._in_cell = word == "intbl"
            case "par" if not self._in_cell:
                self.end()

    def end(self) -> None:
        rows, self._rows = self._rows, []
        grid = sorted(edge for edge, _ in max(rows, key=len, default=[])[:_MOST_COLUMNS])
        for row in (row for row in rows if len(row) < len(grid)):
            before = 0
            for edge, place in row:
                column = bisect(grid, edge + _NEAR)
                self._written[place] += r"\cell " * (column - before - 1)
                before = max(column, before + 1)
