from svmgui.plot.text import with_whole_formulas


def test_a_line_may_break_anywhere_but_in_a_formula():
    text = "So ‖x − z‖ at (1, −2), and w = Σ α·y·x, the large +, √2 x₁ too."
    kept = "So ‖x_−_z‖ at (1,_−2), and w_=_Σ_α·y·x, the large +, √2_x₁ too."
    assert with_whole_formulas(text) == kept.replace("_", "\xa0")
