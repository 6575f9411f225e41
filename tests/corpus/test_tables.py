import re
import shutil
import subprocess

import pytest

from corpus.output.tables import Table, latex_file

SCORE = "-0.123 [-0.456, -0.789]"
HARD = [
    Table("R&D", ["a_b", "x"], [["[50%] \\input{f}", 0.12345], ["*<b>|", None]]),
    Table("R&D", ["model", *(f"within one class {n}" for n in range(9))], [["m", *[SCORE] * 9]]),
    Table("long", ["topic", "F1"], [[f"MEDICINE-AESTHETICS {n}", SCORE] for n in range(70)]),
    Table("names", ["fold", "W" * 60], [["+".join(["metal-detecting"] * 9), "W" * 60]]),
    Table("paper", ["classes", "topic", *"abcdefghi"], [["5", t, *[SCORE] * 9] for t in "xy"]),
    Table("empty", ["word", "hits"], []),
]


def test_tables_keep_text_as_text():
    table = HARD[0]
    assert r"{[}50\%{]} \textbackslash{}input\{f\} & 0.123 \\" in table.latex()
    assert r"\caption{R\&D}" in table.latex()
    assert r"| \*\<b\>\| | - |" in table.markdown()


def test_latex_aligns_numbers_labels_each_table_and_loses_no_cell():
    source = latex_file(HARD)
    assert "{@{}lr@{}}" in HARD[0].latex()
    labels = re.findall(r"\\label\{(.*)\}", source)
    assert len(set(labels)) == source.count(r"\begin{table}") > len(HARD)
    assert source.count("$-$0.123") == source.count("$-$0.789") == 97
    assert HARD[4].latex().count("5 & y &") > 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_tables_fit_an_articles_page(tmp_path):
    opening = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{opening}\n{latex_file(HARD)}\n\\end{{document}}\n")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert not re.findall(".*(?:Overfull|too large).*", log)


def test_a_number_that_rounds_to_zero_has_no_minus():
    assert Table("t", ["r"], [[-0.0004], [-0.0006]]).text().split()[-2:] == ["0.000", "-0.001"]
