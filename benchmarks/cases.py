"""The problems that are timed."""

from benchmarks.common import Case

FITS = [
    Case("moons", 200, 2, "rbf", 1, 1),
    Case("moons", 200, 2, "rbf", 1000, 1),
    Case("moons", 200, 2, "poly", 1e4, 1),
    Case("blobs", 200, 4),
    Case("blobs", 200, 3, "linear", 0.1),
    Case("rings", 200, 2, "sigmoid", 10, 0.5),
    Case("spirals", 300, 3, "rbf", 100, 10),
    Case("blobs", 500, 12),
    Case("blobs", 500, 2, "linear", 1e5),
    Case("blobs", 1000, 4),
    Case("rings", 1000, 3, "poly", 10, 0.5),
    Case("checkerboard", 1000, 2, "rbf", 1e5, 1),
    Case("moons", 1000, 2, "rbf", 1, 100),
    Case("moons", 2000, 2, "rbf", 1, 1),
    Case("moons", 2000, 2, "rbf", 1000, 1),
    Case("blobs", 2000, 4, "sigmoid", 1, 0.5),
    Case("spirals", 2000, 3, "rbf", 10, 0.01),
    Case("blobs", 3000, 31),
    Case("blobs", 3000, 31, "linear", 100),
    Case("checkerboard", 5000, 4, "rbf", 100, 5),
    Case("rings", 5000, 2, "rbf", 1000, 30),
    Case("moons", 5000, 4, "poly", 0.1, 1),
    Case("blobs", 10_000, 12),
    Case("moons", 20_000, 2, "rbf", 1, 1),
    Case("moons", 20_000, 2, "rbf", 100, 1),
    Case("moons", 20_000, 2, "linear", 10),
    Case("moons", 20_000, 2, "sigmoid", 1, 0.2),
    Case("rings", 20_000, 3, "poly", 1, 1),
    Case("spirals", 20_000, 3, "rbf", 1, 50),
    Case("blobs", 30_000, 31),
    Case("moons", 100_000, 2, "rbf", 1, 1),
    Case("blobs", 100_000, 4, "linear", 0.1),
]
PROBABILITIES = [FITS[k] for k in (0, 1, 3, 7, 9, 10, 13, 14, 15, 17, 19, 22, 23)]
PICTURES = [
    Case("blobs", 120, 4),
    Case("blobs", 1000, 4),
    Case("blobs", 1000, 4, "linear"),
    Case("rings", 1000, 3, "poly"),
    Case("blobs", 1000, 4, "sigmoid", 1),
    Case("spirals", 1000, 3, "rbf", 10, 30),
    Case("moons", 5000, 2),
    Case("blobs", 1000, 12),
]
