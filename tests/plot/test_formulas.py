import re

import numpy as np
import pytest

from svmgui.plot.formulas import rich_text, with_whole_formulas


def test_a_line_may_break_anywhere_but_in_a_formula():
    text = "So ‖x − z‖ at (1, −2), and w = Σ α·y·x, the large +, √2 x₁ too."
    kept = "So ‖x_−_z‖ at (1,_−2), and w_=_Σ_α·y·x, the large +, √2_x₁ too."
    assert with_whole_formulas(text) == kept.replace("_", "\xa0")


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{1}{2}\|w\|^2", "½‖w‖²"),
        (r"y_i(w\cdot x+b)\geq 1-\xi_i", "y<sub>i</sub>(w·x + b) ≥ 1 − ξ<sub>i</sub>"),
        (r"\sum_{i=1}^n \alpha_i", "Σ<sub>i=1</sub><sup>n</sup> α<sub>i</sub>"),
        (r"e^{-\gamma\|x_1-z\|^2}", "e<sup>−γ‖x₁−z‖²</sup>"),
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{1}{n}x", "(1/n)x"),
        (r"\frac{2}{\lVert w\rVert}", "2/‖w‖"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\sqrt{a+b}", "√(a + b)"),
        (r"\max(0,-z) \le \log x", "max(0, −z) ≤ log x"),
        (r" \mathbf{w}^T x < 1 ", "<b>w</b><sup>T</sup>x &lt; 1"),
    ],
)
def test_a_formula_is_set_as_in_a_book(latex, expected):
    for dollars in ("$", "$$"):
        written = rich_text(f"So {dollars}{latex}{dollars}.")
        assert re.sub(r"\s", " ", written) == f"So {expected}."


@pytest.mark.parametrize(
    "text",
    [r"$\frac{1}{$", "$x^$", r"$\foo$", r"$\frac{a}$", "$x}$", "$x", "from $5 to $10", "$$", "y_i"],
)
def test_bad_latex_and_prices_stay_as_they_were_typed(text):
    assert rich_text(text) == text


def test_a_price_does_not_swallow_a_formula():
    assert rich_text(r"$5 for $x_1$, or \$6") == "$5 for x<sub>1</sub>, or $6"


def test_no_text_becomes_markup():
    pieces = [
        *"${}^_<>&\\ x1\n",
        *(r"\frac", r"\text{", r"\href{http://a}", r"\includegraphics{a.png}", r"\left(", r"\sqrt"),
        *("<img src=a>", "&#60;b&#62;", r"\unicode{x3C}", r"\hat", r"\color{red}", r"\quad"),
    ]
    rng = np.random.default_rng(0)
    for _ in range(3000):
        written = rich_text("$" + "".join(rng.choice(pieces, 6)) + "$")
        assert not set("<>") & set(re.sub("</?(sub|sup|b|br)>", "", written)), written
