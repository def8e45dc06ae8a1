"""What examples/mpi/poisson.cpp must print, found on the whole grid with Python's floats."""

import itertools
import math
from fractions import Fraction


def tree(a, b):
    terms = [x * y for x, y in zip(a, b, strict=True)]
    while len(terms) > 1:
        terms = [sum(terms[i : i + 2]) for i in range(0, len(terms), 2)]
    return terms[0]


def exact(a, b):
    return float(sum(Fraction(x) * Fraction(y) for x, y in zip(a, b, strict=True)))


def laplacian(p, n):
    for cell, place in enumerate(itertools.product(range(n), repeat=3)):
        value = 6 * p[cell]
        for at, stride in zip(place, (n * n, n, 1), strict=True):
            value -= p[cell - stride] if at > 0 else 0
            value -= p[cell + stride] if at < n - 1 else 0
        yield value


def residuals(dot, n, iterations):
    p = r = [1 / (1 + cell % 97) for cell in range(n**3)]
    rr = dot(r, r)
    for _ in range(iterations):
        q = list(laplacian(p, n))
        alpha = rr / dot(p, q)
        r = [x - alpha * y for x, y in zip(r, q, strict=True)]
        before, rr = rr, dot(r, r)
        p = [x + rr / before * y for x, y in zip(r, p, strict=True)]
        yield math.sqrt(rr)
