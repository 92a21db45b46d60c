"""A model as one web page, which predicts in a browser and loads nothing.

`writing` gathers what the page needs, and `making` fills in `page.html` in a process that has Qt.
The page's script is the model's JavaScript module, and then `page.js`.
"""
