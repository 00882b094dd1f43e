"""The training report as one HTML file, with its plots inside."""

import base64
import html
import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kbgraph.atomic import replacing
from kbgraph.evaluation.report import Report

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>
  body {{ font: 16px/1.5 sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }}
  img {{ width: 100% }}
  pre {{ overflow-x: auto }}
  table {{ border-collapse: collapse }}
  th, td {{ padding: .1rem 1rem .1rem 0; text-align: left; overflow-wrap: anywhere }}
</style>
<h1>{title}</h1>
<pre>{summary}</pre>
<p>A proposal counts as right only if it is one of the hidden facts. Facts that the graph lacked all
along count as wrong, so the true precision is at least what is shown here.</p>
<img alt="Precision against recall, calibration, and quality by relation"
     src="data:image/png;base64,{plots}">
<h2>By relation</h2>
{relations}
</html>
"""


def write_page(report: Report, title: str, path: Path) -> None:
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    for plot, axes in zip(
        (_precision, _calibration, _by_relation), figure.subplots(1, 3), strict=True
    ):
        plot(report, axes)
        axes.set_ylim(0, 1.02)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(image := io.BytesIO(), format="png", dpi=130)
    page = PAGE.format(
        title=html.escape(title),
        summary=html.escape("\n".join(report.lines())),
        plots=base64.b64encode(image.getvalue()).decode(),
        relations=report.by_relation().to_html(index=False, border=0, float_format="{:.2f}".format),
    )
    with replacing(path) as draft:
        draft.write_text(page, "utf-8")


def _precision(report: Report, axes: Axes) -> None:
    found = report.hits.cumsum()
    axes.plot(found / report.hidden, found / np.arange(1, len(found) + 1))
    axes.set(title="Precision against recall", xlabel="recall", ylabel="precision", xlim=(0, 1))


def _calibration(report: Report, axes: Axes) -> None:
    bins = (report.scores * 10).astype(int).clip(max=9)
    sizes = np.bincount(bins)
    scores, hits = (
        np.bincount(bins, v)[sizes > 0] / sizes[sizes > 0] for v in (report.scores, report.hits)
    )
    axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.plot(scores, hits, "o-")
    axes.set(title="Calibration", xlabel="score", ylabel="share that are hidden facts", xlim=(0, 1))


def _by_relation(report: Report, axes: Axes) -> None:
    axes.scatter(report.hidden_by_relation, report.ap_by_relation, alpha=0.5)
    axes.set(title="Quality by relation", xlabel="hidden facts", ylabel="AP", xscale="log")
