# SPDX-License-Identifier: MIT
"""`avrcipher bench`."""

import argparse

from avrcipher.catalogue import chips, ciphers
from avrcipher.cli import common
from avrcipher.report import measured
from avrcipher.simulate import bench


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ciphers", nargs="*", metavar="CIPHER", help="default: all")
    common.add_list(parser, "--mcu", "M", f"chips to run on (default: {', '.join(chips.BENCHMARKED)})")
    common.add_list(
        parser, "--profile", "P", "profiles to measure (default: all, with references and studies)"
    )
    parser.add_argument("--no-modes", action="store_true", help="measure only key set-up and single blocks")
    parser.add_argument(
        "--functions", action="store_true", help="one line a function, with flash in its parts"
    )
    common.add_json(parser)


def run(options: argparse.Namespace) -> int:
    jobs = bench.jobs(ciphers.select(options.ciphers, options.profile), options.mcu)
    rows = common.measure_all(jobs, bench.measure_blocks if options.no_modes else bench.measure)
    if options.json:
        common.print_json(simulator="simavr", results=rows)
    else:
        common.print_tables([measured.functions(rows)] if options.functions else measured.summary(rows))
    return 0
