"""Tables and formulas as LaTeX."""

import re
import shutil
import subprocess

import pypdf
import pytest

from svmgui.exports.latex import LatexTable, Maths, Statement, latex_of

NAMES = ["[a]", "*b", "50% & $5 #1", r"\input{x}", "a_b^c~d", "<x|y>", "c--d", 'it\'s "so" !`']


def body(block):
    return latex_of("Title", [block]).splitlines()[1]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (Maths("y·f/‖w‖"), r"$y\cdot f/\|w\|$"),
        (Maths("2x₁² − x₂¹⁰"), "$2x_{1}^{2} - x_{2}^{10}$"),
        (Maths("−1.5e-07"), r"$-1.5\times 10^{-7}$"),
        (Maths("12,345"), "$12{,}345$"),
        (Maths("99.3%"), r"$99.3\%$"),
        (Maths("2 petal_width"), r"$2 \,\mbox{petal\_width}$"),
        (Statement("Σαy = 0 at ξ"), r"$\sum \alpha y = 0$ at $\xi$"),
        ("x₁ is γ_λ", r"$x_{1}$ is $\gamma$\_$\lambda$"),
        ("1e5", "1e5"),
        ("[a]\n\n*b", "{[}a] {*}b"),
    ],
)
def test_maths_is_set_as_maths_and_text_as_text(given, wanted):
    assert body(given) == wanted


def test_a_table_is_a_plain_tabular():
    table = LatexTable(["class", Maths("α")], [["A", Maths("1/2")], ["B", ""]], "And more.", (0, 1))
    assert latex_of("Two\nlines", [table]).splitlines() == [
        "% Two lines",
        r"\noindent\begin{tabular}{lr}",
        r"\hline",
        r"class & $\alpha$ \\",
        r"\hline",
        r"A & \fbox{$1/2$} \\",
        r"B &  \\",
        r"\hline",
        r"\multicolumn{2}{l}{And more.} \\",
        r"\end{tabular}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_tex_sets_any_name_as_it_was_typed(tmp_path):
    greek = "".join(map(chr, [*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA)]))
    rows = [[name, Maths("1")] for name in [*NAMES, "Größe", greek, "m²₁²", "½‖w‖ ≤ √2 → ∞"]]
    blocks = [
        LatexTable(["a long name [in cm]", Maths("ξ")], rows),
        Maths("f(x₁, größe) = 2 größe² + 1e+20 x₁"),
    ]
    text = latex_of("A title", blocks)
    source = rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}"
    (tmp_path / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout.decode(errors="replace")
    printed = "".join(pypdf.PdfReader(tmp_path / "page.pdf").pages[0].extract_text().split())
    for name in ("[a]", "*b", "50%&", "input{x}", "<x|y>", "c--d"):
        assert name in printed


def test_an_arrow_in_a_heading_stays_with_its_word():
    written = latex_of("", [LatexTable(["true ↓ said →"], [])])
    assert r"true $\downarrow$\\said $\rightarrow$" in written


def test_a_chinese_statement_is_text_round_its_formula():
    written = latex_of("", [Statement("其中，间隔宽度为 2/‖w‖，越宽越好。")])
    assert written.splitlines()[1] == r"其中，间隔宽度为 2/$\|w\|$，越宽越好。"


def points_like(names, measures):
    numbers = [Maths("−0.8526")] * measures
    header = ["bill length (mm)", "bill depth (mm)", "species", *[Maths("y·f")] * measures, "role"]
    rows = [[Maths("45.8"), Maths("18.9"), name, *numbers, "inside the margin"] for name in names]
    return LatexTable(header, rows, "And 100 more rows.")


def test_a_wide_table_is_set_smaller_and_a_wider_one_in_parts():
    written = latex_of("", [points_like(["Chinstrap"], 5)])
    assert (written.count(r"\begin{tabular}"), written.count(r"\scriptsize")) == (1, 1)
    counts = [[f"class {k}", *(Maths(f"{k}{j:03}") for j in range(30))] for k in (1, 2)]
    written = latex_of("", [LatexTable(["true", *map(str, range(30))], counts, outlined=(1, 30))])
    assert written.count("class 2") == written.count(r"\begin{tabular}") > 1
    assert all(written.count(f"${cell}$") == 1 for _, *cells in counts for cell in cells)
    assert re.findall(r"\\fbox{(.*?)}", written) == ["$2029$"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_tex_finds_that_tables_fit_an_article(tmp_path):
    tables = [
        points_like([name] * 40, measures)
        for name in ("A", "Chinstrap", "WOMEN AND MEN", "mammogram summary, unknown")
        for measures in range(14)
    ]
    source = rf"\documentclass{{article}}\begin{{document}}{latex_of('', tables)}\end{{document}}"
    (tmp_path / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert not re.findall(rb"Overfull.*", run.stdout)
