"""The results, as a Markdown table and as a plot."""

from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: float
    unit: str
    against: str
    reference: float
    allowed: float  # The highest ratio of ours to the reference that meets the target.

    @property
    def ratio(self):
        return self.ours / self.reference

    def markdown(self):
        ours, reference = (_figure(value, self.unit) for value in (self.ours, self.reference))
        verdict = "yes" if self.ratio <= self.allowed else "**no**"
        cells = self.work, ours, f"{self.against}: {reference}", f"{self.ratio:.2f}"
        return f"| {' | '.join(cells)} | {self.allowed:.2g} | {verdict} |"


HEADER = "| work | memls | against | ratio | target | met |\n|---|--:|---|--:|--:|---|"


def p95(values):
    return sorted(values)[int(len(values) * 0.95)]


def plot(rows, file):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.24 * len(rows) + 0.9), layout="constrained")
    axes = figure.subplots()
    shares = [row.ratio / row.allowed for row in rows]
    colours = ["#3b7dd8" if share <= 1 else "#d8763b" for share in shares]
    axes.barh([row.work.replace("`", "") for row in rows], shares, color=colours)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xlabel("share of the target's budget (under 1 meets it)")
    axes.tick_params(labelsize=8)
    axes.margins(y=0.01)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)


def _figure(value, unit):
    if unit == "s" and value < 1:
        return _figure(value * 1000, "ms")
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}"
