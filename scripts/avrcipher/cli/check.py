# SPDX-License-Identifier: MIT
"""`avrcipher check`."""

import argparse
import sys

from avrcipher import files, paths
from avrcipher.catalogue import ciphers
from avrcipher.cli import common
from avrcipher.errors import AvrcipherError, Regression
from avrcipher.report import pages
from avrcipher.results import compare, store
from avrcipher.simulate import bench, support

_SHOWN = 200
_CURE = "If that is intended, accept it with `make results` (avrcipher check --update)."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ciphers", nargs="*", metavar="CIPHER", help="default: all, and the table of chip support"
    )
    parser.add_argument(
        "--update", action="store_true", help="accept the measurement, and rewrite the results"
    )
    parser.add_argument(
        "--adopt-compiler",
        action="store_true",
        help="with --update: replace the rows of compiled C even though this avr-gcc is another version",
    )
    common.add_results(parser)
    common.add_json(parser)


def _conclude(differences: list[compare.Difference], stale: list[str]) -> None:
    if any(each.kind == "changed" for each in differences):
        raise Regression(f"{len(differences)} figures differ from the stored results.\n{_CURE}")
    if differences:
        raise AvrcipherError(f"{len(differences)} rows are missing on one side.\n{_CURE}")
    if stale:
        raise Regression(f"{', '.join(stale)}: not what the stored results give.\n{_CURE}")


def run(options: argparse.Namespace) -> int:
    folder = options.results
    if options.adopt_compiler and not options.update:
        raise AvrcipherError("--adopt-compiler needs --update")
    if options.update and paths.INSTALLED and paths.ROOT.parent in folder.resolve().parents:
        raise AvrcipherError("an installed avrcipher never rewrites its own results. Give --results DIR.")
    chosen = ciphers.select(options.ciphers)
    stored = store.load(folder) if options.update else store.require(folder)
    stored_support = store.load_support(folder)

    rows = common.measure_all(bench.jobs(chosen))
    fresh = {
        name: store.describe(name, rows) for name in dict.fromkeys(kernel.cipher.id for kernel in chosen)
    }
    surveyed = [] if options.ciphers else list(common.with_progress(support.survey, list(support.TARGETS)))
    retired = [] if options.ciphers else [name for name in stored if name not in fresh]
    differences = [each for name in fresh for each in compare.differences(stored.get(name), fresh[name])]
    differences += [compare.Difference(name, "not_measured") for name in retired]
    differences += compare.support_differences(stored_support, surveyed)
    skipped = any(compare.other_compiler(stored.get(name), fresh[name]) for name in fresh)
    if skipped and not options.adopt_compiler:
        print(
            "Rows of compiled C are left out: the stored ones come from another avr-gcc or avr-libc.",
            file=sys.stderr,
        )

    stale = []
    if options.update:
        kept = {name: results for name, results in stored.items() if name not in retired}
        kept |= {
            name: compare.accepted(stored.get(name), fresh[name], options.adopt_compiler) for name in fresh
        }
        surveyed = surveyed or stored_support
        files.write_all(
            store.contents(folder, kept.values(), surveyed) | pages.render(folder, kept, surveyed)
        )
        for name in retired:
            store.path_of(folder, name).unlink()
    elif not differences:
        stale = [path.name for path in pages.outdated(pages.render(folder, stored, stored_support))]

    if options.json:
        common.print_json(rows=len(rows), differences=differences, outdated=stale, updated=options.update)
    else:
        shown = [each for each in differences if not (options.update and each.kind == "not_stored")]
        for each in shown[:_SHOWN]:
            print(each)
        if shown[_SHOWN:]:
            print(f"... and {len(shown) - _SHOWN} more; --json lists all")
        if options.update or not (differences or stale):
            print(f"{len(rows)} rows {'accepted into' if options.update else 'match'} {folder}")
    if not options.update:
        _conclude(differences, stale)
    return 0
