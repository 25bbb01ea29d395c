# SPDX-License-Identifier: MIT
"""What the kernels are held against, beside the papers: targets, peers and lower bounds."""

import msgspec

from avrcipher import paths
from avrcipher.catalogue import chips
from avrcipher.results import expressions, versioned

_MESSAGE_BYTES = 1024


class Target(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    cipher: str
    profile: str
    metric: str
    must: int
    goal: int
    peer: int | float | None = None

    def measured(self, rows: expressions.Index) -> float | None:
        """Cycles a call, cycles a byte for a mode, or bytes of flash. None if the row is not there."""
        kernel = (self.cipher, self.profile, chips.DEFAULT)
        if self.metric.startswith("flash_"):
            row = rows.get((*kernel, self.metric.replace("flash", "program"), 0))
            return row.flash if row else None
        function = {"init": "encrypt_init", "ccm": "ccm_seal"}.get(self.metric, self.metric)
        if row := rows.get((*kernel, function, 0)):
            return row.cycles
        row = rows.get((*kernel, function, _MESSAGE_BYTES))
        return row.cycles / _MESSAGE_BYTES if row and row.cycles else None


class Peer(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    cipher: str
    name: str
    source: str
    init: int | None = None
    encrypt: int
    decrypt: int | None = None
    flash: int
    ram: int
    note: str = ""


class ShortMessages(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A peer's cycles for one AES-128 call, by message length, and the profile that it stands beside."""

    profile: str
    function: str
    cycles: dict[str, int]


class Peers(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rule: str
    peer: list[Peer]
    short_rule: str
    short: list[ShortMessages]


class Bound(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The fewest cycles that each step of `encrypt` could take, as arithmetic."""

    cipher: str
    profile: str
    assumptions: str
    steps: dict[str, str]


def targets() -> list[Target]:
    return versioned.read(paths.RESULTS / "targets.toml", dict[str, list[Target]])["target"]


def peers() -> Peers:
    return versioned.read(paths.RESULTS / "peers.toml", Peers)


def bounds() -> list[Bound]:
    sources = sorted(paths.RESULTS.glob("bounds/*.toml"))
    return [bound for path in sources for bound in versioned.read(path, dict[str, list[Bound]])["bound"]]
