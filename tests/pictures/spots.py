"""Plots the spots benchmark's CSV, from standard input, into the named file."""

import csv
import sys

from matplotlib.figure import Figure

STYLES = {
    "Raw": {"color": "0.45", "linestyle": "--"},
    "PatchLab": {"color": "#0072b2", "marker": "o"},
    "With --keep-flux": {"color": "#009e73", "marker": "s"},
    "Non-local means": {"color": "#d55e00", "marker": "^"},
}
PANELS = [("flux", "Flux kept, %", 100), ("found", "Spots found, %", 100), ("false", "False spots per megapixel", 1)]

rows = list(csv.DictReader(sys.stdin))
figure = Figure((10, 3.1), dpi=90, layout="constrained")
for axes, (key, title, factor) in zip(figure.subplots(1, 3), PANELS):
    for name, style in STYLES.items():
        points = [(float(row["snr"]), factor * float(row[key])) for row in rows if row["data"] == name]
        axes.plot(*zip(*points), label=name, markersize=4, **style)
    axes.set(title=title, xlabel="SNR of the matched filter")
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
figure.axes[0].legend(fontsize=9)
figure.savefig(sys.argv[1])
