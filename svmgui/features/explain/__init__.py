"""The Explain tab: why the point under the probe gets its class.

Start with `panel`. `working` paints the rows of votes, duels and pulls, and `probability` says why
the likeliest class is not always the predicted one.
"""
