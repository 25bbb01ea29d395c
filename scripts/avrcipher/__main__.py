# SPDX-License-Identifier: MIT
"""`python -m avrcipher`."""

from avrcipher.cli.main import main

raise SystemExit(main())
