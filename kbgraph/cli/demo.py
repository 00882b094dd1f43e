"""The demo command."""

import click

from kbgraph.cli.common import graph_name, open_graph
from kbgraph.cli.output import print_proposals, say


@click.command()
def demo() -> None:
    """Run the whole pipeline on a made-up world, in the graph `demo`.

    \b
    Example:
      kbgraph demo
    """
    if graph_name() not in (None, "demo"):
        raise click.UsageError("The demo always uses the graph `demo`. Leave out -g.")
    result = open_graph("demo").demo()
    proposals, hidden = result.proposals, len(result.hidden)
    best = proposals.drop_duplicates("relation").head(12)
    found = proposals["hidden"].sum()
    say("", "The best discovery of each relation:", "")
    print_proposals(best, hidden=best["hidden"].map({True: "yes", False: "no"}))
    say(
        "",
        f"{found:,} of the {hidden:,} hidden facts came back ({found / hidden:.0%}),"
        f" among {len(proposals):,} proposals.",
        f"Of the best 100 proposals, {proposals['hidden'].head(100).sum()} are hidden facts.",
        "",
        "Try next:",
        "  kbgraph -g demo browse",
        f"  kbgraph -g demo discover --head {best['head'].iloc[0]}",
        "  kbgraph load YOUR_FACTS.tsv",
        "  kbgraph server stop --all",
    )
