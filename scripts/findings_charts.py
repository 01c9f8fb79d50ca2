"""The charts of docs/findings.md. scripts/findings.py draws them."""

from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter

Json = dict[str, Any]

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#8a8f98")
POLICIES = ("approx", "decoupled", "collaborative", "constrained")
STEPS = 3000


def panels(titles: list[str]) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(10, 7), layout="constrained")
    grid = [figure.add_subplot(2, 2, place + 1, title=title) for place, title in enumerate(titles)]
    for axes in grid:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.set_prop_cycle(color=COLOURS)
    return figure, grid


def series(rows: list[Json], key: str) -> dict[str, list[Json]]:
    return {row[key]: [other for other in rows if other[key] == row[key]] for row in rows}


def plot_curves(axes: Axes, experiment: Json) -> None:
    for row, curve in zip(experiment["rows"], experiment["curves"], strict=True):
        steps = [(point + 0.5) * STEPS / len(curve) for point in range(len(curve))]
        axes.plot(steps, curve, label=row["rover.reward"])
    axes.set(xlabel="step", ylabel="score")


def plot_scores(axes: Axes, experiment: Json, key: str, label: str) -> None:
    for reward, rows in series(experiment["rows"], "rover.reward").items():
        axes.plot([row[key] for row in rows], [row["ours"] for row in rows], ".-", label=reward)
    axes.set(xlabel=label, ylabel="score")


def plain_log_ticks(axis: Any, ticks: list[int]) -> None:
    axis.set_ticks(ticks)
    axis.set_major_formatter(ScalarFormatter())
    axis.set_minor_formatter(NullFormatter())


def rover_chart(record: Json) -> Figure:
    figure, (learning, sizes, ranges, episodes) = panels(
        ["Figure 3: learning", "Figure 4: team size", "Figure 6: radio range", "Figure 7: episodes"]
    )
    plot_curves(learning, record["rover-figure-3"])
    learning.set_ylim(bottom=0.55)
    plot_scores(sizes, record["rover-figure-4"], "agents", "rovers")
    plot_scores(ranges, record["rover-figure-6"], "radio.range", "range")
    ranges.set_xscale("log")
    plain_log_ticks(ranges.xaxis, [2, 5, 10, 20, 50, 110])
    plot_curves(episodes, record["rover-figure-7"])
    learning.legend(title="reward", frameon=False, ncols=4, loc="lower right")
    return figure


def plot_beside_published(axes: Axes, experiment: Json) -> None:
    rows = [row for row in experiment["rows"] if "published" in row]
    for policy, own in series(rows, "policy").items():
        colour = COLOURS[POLICIES.index(policy.removesuffix("-travel"))]
        label = policy if own[0]["measure"] == "damage" else f"{policy}, undiscounted"
        agents = [row["agents"] for row in own]
        axes.set_xticks(agents)
        axes.plot(agents, [row["ours"] for row in own], ".-", color=colour, label=label)
        axes.plot(agents, [row["published"] for row in own], "o:", color=colour, fillstyle="none")
    axes.plot([], [], "o:", color="black", fillstyle="none", label="published")
    axes.margins(y=0.2)
    axes.set(xlabel="fighters", ylabel="damage", ylim=(0, None))
    axes.legend(frameon=False)


def plot_agreement(axes: Axes, record: Json) -> None:
    rows = [row for experiment in record.values() for row in experiment["rows"]]
    rows = [row for row in rows if row.get("measure", "").endswith("damage") and "group" in row]
    for group, own in series(rows, "group").items():
        points = [row["published"] for row in own], [row["ours"] for row in own]
        axes.plot(*points, ".", alpha=0.7, label=group.removeprefix("Wong, "))
    ends = [30, 6000]
    band = [0.85 * end for end in ends], [1.15 * end for end in ends]
    axes.fill_between(ends, *band, color="black", alpha=0.1, linewidth=0, label="within 15%")
    axes.set(xscale="log", yscale="log", xlabel="published", ylabel="ours")
    for axis in axes.xaxis, axes.yaxis:
        plain_log_ticks(axis, [50, 100, 200, 500, 1000, 2000, 5000])
    axes.legend(frameon=False)


def fire_chart(record: Json) -> Figure:
    tables = {"6.11": "ten fires", "6.13": "with travel", "6.17": "walking"}
    titles = [f"Table {number}: {subject}" for number, subject in tables.items()]
    figure, grid = panels([*titles, "Every published damage"])
    for axes, number in zip(grid, tables, strict=False):
        plot_beside_published(axes, record[f"fire-table-{number}"])
    plot_agreement(grid[-1], record)
    return figure


def draw_charts(record: Json, folder: Path) -> None:
    rover_chart(record).savefig(folder / "findings-rover.png", dpi=100)
    fire_chart(record).savefig(folder / "findings-fire.png", dpi=100)
