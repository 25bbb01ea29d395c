import json
from pathlib import Path
from typing import NamedTuple

import pytest

from avrcipher.cli.main import main
from avrcipher.testing import build

pytest_plugins = ["pytester"]


def pytest_addoption(parser):
    parser.addoption("--vectors", type=Path, metavar="DIR", help="a folder of outside known-answer files")


def pytest_configure(config):
    folder = config.getoption("--vectors")
    if folder and not folder.is_dir():
        raise pytest.UsageError(f"--vectors: {folder} is not a folder")


@pytest.fixture(scope="session")
def vectors(request):
    folder = request.config.getoption("--vectors")
    if not folder:
        pytest.skip("no outside vectors: run `make test VECTORS=DIR`")
    return request.config.invocation_params.dir / folder


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, status, *words):
        """It failed with that status, in one or two lines that hold these words."""
        assert self.status == status, self.err
        assert 1 <= len(self.err.splitlines()) <= 2, self.err
        assert all(word in self.err for word in words), self.err
        return True


@pytest.fixture
def cli(capfd):
    """Run the command in this process."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(each) for each in arguments])
        return Finished(status, *capfd.readouterr())

    return run


@pytest.fixture
def assemble(tmp_path):
    """Build one function `f` from lines of assembly. Its first line is line 4 of f.S."""

    def make(body, **options):
        source = tmp_path / "f.S"
        source.write_text(f".global f\n.type f, @function\nf:\n{body}\n.size f, . - f\n")
        return build(source, **options)

    return make
