"""The Explain tab: why the point under the probe, or the picked row, gets its class.

Start with `panel`. `working` paints the votes and the duels, and `table_row` what only a row of the
table has, such as its columns. `probability` says why the likeliest class may not be predicted.
"""
