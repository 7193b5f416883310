"""The verdict on every Nine-Hex box, in words and as SVG."""

from math import floor
from typing import NamedTuple

from enumerator.draw.ninehex import side_by_side
from enumerator.draw.ninehex_reports import several
from enumerator.draw.palette import GREEN, INK, ORANGE, PAPER
from enumerator.draw.svg import box_round, document, element, outline, text
from enumerator.honeycomb import picture_of
from enumerator.jsontype import Json
from enumerator.ninehex.model.box import CAVEAT, Box

_ACROSS = 7
_LINE, _LETTER = 11, 6


class _Panel(NamedTuple):
    box: Box
    safe: bool
    caption: list[str]


def boxes_text(summary: Json, width: int) -> str:
    decided = f"{summary['boxes']:,} box" + ("" if summary["boxes"] == 1 else "es")
    blocks = [
        f"Decided for {decided}, rest {summary['rest']}: {summary['safe']:,} safe, {summary['winnable']:,} "
        "winnable.\nSafe: under every cover with a blocked start, some removal solves each arrangement."
    ]
    for safe in (True, False):
        panels = [panel for panel in _panels(summary) if panel.safe == safe]
        drawn = [[*picture_of(panel.box.spaces).split("\n"), *panel.caption] for panel in panels]
        if drawn:
            blocks += ["The safe ones:" if safe else _winnable_heading(summary), side_by_side(drawn, width)]
    asked = _asked_for(summary)
    blocks += [
        f"In {box.title}, no removal solves {row['arrangement']} under cover {row['cover']}."
        for row in summary["shares"]
        if (box := asked.get(row["spaces"]))
    ]
    caveats = {box.caveat: None for box in asked.values()}
    return "\n\n".join([*blocks, *(caveats or [CAVEAT])])


def boxes_svg(summary: Json) -> str:
    """The safe boxes in green on rows of their own, then the winnable ones that were sampled."""
    panels = _panels(summary)
    groups = [[panel for panel in panels if panel.safe == safe] for safe in (True, False)]
    rows = [group[at : at + _ACROSS] for group in groups for at in range(0, len(group), _ACROSS)]
    width = max(max(box_round(each.box.spaces)[2], _LETTER * max(map(len, each.caption))) for each in panels)
    drawn, top = [], 0.0
    for row in rows:
        height = max(box_round(panel.box.spaces)[3] for panel in row)
        for place, panel in enumerate(row):
            shift = f"translate({(place + 0.5) * width:g} {top:g})"
            drawn.append(element("g", _panel_svg(panel, height), transform=shift))
        top += height + _LINE * (1 + max(len(panel.caption) for panel in row))
    frame = 0, 0, width * max(map(len, rows)), top
    paper = element("rect", width=frame[2], height=top, fill=PAPER)
    return document(frame, paper, *drawn, title="Nine-Hex boxes: green are safe, and orange winnable")


def _winnable_heading(summary: Json) -> str:
    sample = several(summary["shares"][0]["sampled_covers"], "cover")
    return (
        f"The winnable ones{'' if summary['only'] else ' that have a centre'}, with the share of "
        f"arrangements that no removal solves.\nIt was counted under a sample of {sample} with a blocked "
        "start: these are the median and the least."
    )


def _asked_for(summary: Json) -> dict[str, Box]:
    return {box.spaces_text(): box for box in map(Box.from_json, summary["only"])}


def _panels(summary: Json) -> list[_Panel]:
    titles = {spaces: [box.title] for spaces, box in _asked_for(summary).items()}
    captions = {spaces: ["safe"] for spaces in summary["safe_boxes"]}
    for row in sorted(summary["shares"], key=lambda row: row["median_share"]):
        median, least = _percent(row["median_share"]), _percent(row["least_share"])
        captions[row["spaces"]] = [f"{median} fail", f"least {least}"]
    return [
        _Panel(
            Box.from_spaces_text(spaces), spaces in summary["safe_boxes"], titles.get(spaces, []) + caption
        )
        for spaces, caption in captions.items()
    ]


def _percent(share: float) -> str:
    """Rounded down, so never to all."""
    return "<0.001%" if 0 < share < 1e-5 else f"{floor(share * 1e5) / 1e3:g}%"


def _panel_svg(panel: _Panel, height: float) -> str:
    left, top, width, own_height = box_round(panel.box.spaces)
    shape = element(
        "path",
        d="".join(outline([space]) for space in panel.box.spaces),
        fill=GREEN if panel.safe else ORANGE,
        stroke=INK,
        transform=f"translate({-left - width / 2:g} {height - own_height - top:g})",
    )
    return shape + "".join(
        text(line, 0, height + _LINE * number, font_size=9, text_anchor="middle", fill=INK)
        for number, line in enumerate(panel.caption, 1)
    )
