"""Tables and plots for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

import typer

_PLOT_ROWS, _PLOT_COLUMNS = 20, 60


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(map(str.rjust, row, widths)))


def print_plot(curves: Mapping[str, Iterable[tuple[float, float]]], left: int, right: int) -> None:
    """Shares from 0 to 1 against `left` to `right`. A curve is drawn with its name, a character."""
    grid = [[" "] * (_PLOT_COLUMNS + 1) for _ in range(_PLOT_ROWS + 1)]
    for mark, points in curves.items():
        for x, share in points:
            if left <= x <= right:
                column = round((x - left) / (right - left) * _PLOT_COLUMNS)
                grid[round(share * _PLOT_ROWS)][column] = mark
    for row in range(_PLOT_ROWS, -1, -1):
        label = "" if row % 2 else f"{row / _PLOT_ROWS:.0%}"
        typer.echo(f"{label:>5} |{''.join(grid[row])}".rstrip())
    typer.echo(f"{'+':>7}{'-' * (_PLOT_COLUMNS + 1)}")
    typer.echo(" " * 6 + "".join(f"{left + (right - left) * at // 5:<12}" for at in range(6)))
