"""A small table with names, a class that is unknown and a blank label, and rows to classify."""

import numpy as np


def stars():
    rng = np.random.default_rng(1)
    lines = ["star,temp,size,mass,type,remark"]
    for row in range(45):
        k = row % 3
        kind = "" if row == 3 else "odd" if row > 40 else "ABC"[k]
        temp, size, mass = 10 ** (3 + k / 2 + rng.random() / 5), k + rng.random(), rng.random()
        lines.append(f"<i>s{row}</i>,{temp:.0f},{size:.3f},{mass:.2f},{kind},r{row}")
    return "\n".join(lines) + "\n"


NEW = """who,size,predicted,temp,mass
cool,0.50,NA,1200,0.5
=cmd(),2.5,,12000,0.5
huge,9,x,12000,0.5
gap,,x,1200,0.5
cold,0.5,x,-4,0.5
"""
