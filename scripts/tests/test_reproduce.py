"""`avrcipher reproduce`: verdicts, the energy model and the HTML report."""

import re

import pytest
from msgspec.structs import replace

from avrcipher.errors import AvrcipherError
from avrcipher.report import html, reproduction
from avrcipher.report.table import Table
from avrcipher.results import expressions, papers


@pytest.mark.parametrize(
    ("claim", "ours", "verdict"),
    [
        ({}, 100, "reproduced"),
        ({}, 101, "contradicted"),
        ({}, 99, "contradicted"),
        ({"better": "lower"}, 99, "beaten"),
        ({"better": "lower"}, 101, "contradicted"),
        ({"better": "higher"}, 101, "beaten"),
        ({"tolerance": 0.1}, 109, "reproduced"),
        ({"tolerance": 0.1}, 111, "contradicted"),
        ({"published_high": 200}, 150, "reproduced"),
        ({"not_comparable": "another chip"}, 100, "not comparable"),
    ],
)
def test_verdicts(claim, ours, verdict):
    assert papers.verdict(papers.Claim(group="", what="", published=100, ours="0", **claim), ours) == verdict


def test_the_ratio_to_a_range_is_to_its_nearest_point():
    claim = papers.Claim(group="", what="", published=2, published_high=4, ours="0")
    assert [papers.ratio(claim, ours) for ours in (1, 3, 8)] == [0.5, 1, 2]


@pytest.mark.parametrize(
    "expression", ["__import__('os').getpid()", "2 ** 8", "row('a', 'b', 'c', 'd').cycles", "1 +"]
)
def test_an_expression_is_arithmetic_over_measured_rows_and_nothing_else(expression):
    with pytest.raises(AvrcipherError):
        expressions.evaluate(expression, {})


def test_the_klein_report_is_measured_afresh(cli):
    fresh = cli("reproduce", "klein", "--json").json
    assert fresh == cli("reproduce", "klein", "--json", "--stored").json
    found = {(each["published"], each["ours"], each["verdict"]) for each in fresh["results"]}
    assert {(1748, 1748, "reproduced"), (2148, 2248, "contradicted"), (512, 256, "contradicted")} <= found


def test_every_figure_has_a_verdict_and_broken_ciphers_are_called_broken(cli):
    done = cli("reproduce", "--stored", "--json").json
    assert {each["paper"] for each in done["results"]} == set(papers.NAMES)
    assert all(
        each["why"]
        if each["verdict"] == "not comparable"
        else each["ratio"] is not None or each["published"] == 0
        for each in done["results"]
    )
    assert all("broken" in done["papers"][name]["note"] for name in ("klein", "hd", "klein3s"))


def test_energy_follows_the_users_model(cli):
    def per_byte(*options):
        return cli("reproduce", "hd", "--stored", "--json", *options).json["energy"]["nanojoules_a_byte"]

    cycles = per_byte("--clock", "1e6", "--volts", "1", "--milliamps", "1")  # One nanojoule a cycle
    assert 50 < cycles["aes128"] < cycles["aes256"] < cycles["rijndael256_256"] < 250
    assert per_byte("--clock", "2e6", "--volts", "5", "--milliamps", "4")["hd"] == pytest.approx(
        10 * cycles["hd"]
    )
    assert "not a measurement" in cli("reproduce", "hd", "--stored").out


def test_the_report_needs_nothing_beside_it(cli, tmp_path):
    assert cli("reproduce", "hd", "--stored", "--volts", "5", "--html", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text()
    targets = re.findall(r'(?:src|href)="(.)', page)
    assert set(targets) == {"#", "d"} and targets.count("d") == 3 and "5 V" in page


def test_text_stays_text_in_the_report():
    paper = replace(papers.load("klein"), title="<script>", claims=[])
    page = html.render(
        [reproduction.Section("klein", paper, [], [Table("<i>", ["<b>"], [["<u>"]], "<s>")], None)], {}
    )
    assert not re.search("<(script|i|b|u|s)>", page) and "&lt;u&gt;" in page
