"""Models and rows out.

Start with `formats`, which lists the formats and picks a writer. `model_file` is svmgui's own
format, and shares `stored` and `migrations` with projects. `rows` writes CSV with a model's
answers.
"""
