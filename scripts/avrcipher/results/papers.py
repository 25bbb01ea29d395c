# SPDX-License-Identifier: MIT
"""The papers' published figures, and the verdict on each."""

from typing import Literal

import msgspec

from avrcipher import paths
from avrcipher.errors import unknown
from avrcipher.results import expressions, versioned

NAMES = ("klein", "curupira2", "square", "hd", "klein3s")


class Claim(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One figure of a paper. docs/papers.md defines the fields."""

    group: str
    what: str
    unit: str = ""
    published: int | float | None = None
    published_high: int | float | None = None
    published_on: str = ""
    published_rule: str = ""
    ours: str | None = None
    our_rule: str = ""
    better: Literal["lower", "higher"] | None = None
    tolerance: float = 0.0
    not_comparable: str | None = None

    def __post_init__(self) -> None:
        if not self.not_comparable and (self.published is None or self.ours is None):
            raise ValueError(
                f"{self.what!r} lacks a figure to compare, and does not say why in not_comparable"
            )


class Paper(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    citation: str
    claims: list[Claim] = msgspec.field(name="claim")
    note: str = ""

    def rows_needed(self) -> list[expressions.Key]:
        return [key for claim in self.claims if claim.ours for key in expressions.rows_named(claim.ours)]


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    paper: str
    group: str
    what: str
    unit: str
    published: float | None
    published_high: float | None
    published_on: str
    published_rule: str
    ours: float | None
    ours_on: str
    our_rule: str
    ratio: float | None
    verdict: str
    why: str | None


def load(name: str) -> Paper:
    if name not in NAMES:
        raise unknown("paper", name, NAMES)
    return versioned.read(paths.RESULTS / "published" / f"{name}.toml", Paper)


def verdict(claim: Claim, ours: float | None) -> str:
    if claim.not_comparable or claim.published is None or ours is None:
        return "not comparable"
    low, high = claim.published, claim.published_high or claim.published
    if low - abs(low) * claim.tolerance <= ours <= high + abs(high) * claim.tolerance:
        return "reproduced"
    return "beaten" if claim.better == ("lower" if ours < low else "higher") else "contradicted"


def ratio(claim: Claim, ours: float | None) -> float | None:
    """Ours over the published figure, or over the nearest point of a published range."""
    if ours is None or not claim.published:
        return None
    return ours / min(max(ours, claim.published), claim.published_high or claim.published)


def findings(name: str, rows: expressions.Index) -> list[Finding]:
    found = []
    for claim in load(name).claims:
        ours = expressions.evaluate(claim.ours, rows) if claim.ours else None
        chips = dict.fromkeys(key[2] for key in expressions.rows_named(claim.ours or "0"))
        copied = (
            "group",
            "what",
            "unit",
            "published",
            "published_high",
            "published_on",
            "published_rule",
            "our_rule",
        )
        found.append(
            Finding(
                paper=name,
                ours=ours,
                ours_on=", ".join(chips),
                ratio=ratio(claim, ours),
                verdict=verdict(claim, ours),
                why=claim.not_comparable,
                **{field: getattr(claim, field) for field in copied},
            )
        )
    return found
