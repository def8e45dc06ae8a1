"""Derives the constants of erf.hpp and gamma.hpp, whose functions Sollya lacks.

Run, with mpmath installed: python3 core/math/special.py
"""

from collections.abc import Callable

from mpmath import mp, mpf

mp.prec = 400
FLOAT, DOUBLE = 24, 53

# From a point to the value wanted there, and the scale of its error.
Target = Callable[[mpf], tuple[mpf, mpf]]


def rounded(value: mpf, bits: int) -> mpf:
    with mp.workprec(bits):
        return +value


def show(name: str, bits: int, values: list[mpf], note: str = "") -> None:
    print(name, "SG" if bits == FLOAT else "D", note)
    for value in values:
        digits, exponent = float(value).hex().split("p")
        print("  ", f"{digits.rstrip('0').rstrip('.')}p{exponent}")


def show_twofold(name: str, value: mpf) -> None:
    for bits in FLOAT, DOUBLE:
        high = rounded(value, bits)
        show(name, bits, [high, rounded(value - high, bits)])


def fit(name: str, bits: int, count: int, low: float, high: float, target: Target) -> None:
    """Shows the polynomial p that keeps |p(v) - y| / scale small, where y, scale = target(v)."""
    size = 6 * count
    nodes = [low + (high - low) * mp.sin(mp.pi * (i + 0.5) / (2 * size)) ** 2 for i in range(size)]
    rows, goals = [], []
    for v in nodes:
        y, scale = target(v)
        rows.append([v**k / scale for k in reversed(range(count))])
        goals.append(y / scale)

    # Least squares, reweighted towards the least maximum (Lawson's algorithm). Each coefficient is
    # rounded as back substitution finds it, so that the later ones make up for its rounding.
    weights = [mpf(1)] * size
    columns = list(zip(*rows, strict=True))
    for precision in [mp.prec] * 6 + [bits]:
        weighted = [[w * c for w, c in zip(weights, column, strict=True)] for column in columns]
        system = [[mp.fdot(row, column) for column in [*columns, goals]] for row in weighted]
        for i in range(count):
            for j in range(i + 1, count):
                factor = system[j][i] / system[i][i]
                system[j] = [a - factor * b for a, b in zip(system[j], system[i], strict=True)]
        p = [0] * count
        for i in reversed(range(count)):
            p[i] = rounded((system[i][-1] - mp.fdot(system[i][:-1], p)) / system[i][i], precision)
        errors = [abs(mp.fdot(row, p) - goal) for row, goal in zip(rows, goals, strict=True)]
        weights = [w * error for w, error in zip(weights, errors, strict=True)]
    show(name, bits, p, f"bits: {float(-mp.log(max(errors), 2)):.1f}")


def erf_near(z: mpf) -> tuple[mpf, mpf]:
    ratio = mp.erf(mp.sqrt(z)) / mp.sqrt(z)
    return ratio - 1, ratio


def erf_far(v: mpf) -> tuple[mpf, mpf]:
    a = v + 1
    return mp.log(mp.erfc(a)) + a * a, mp.erf(a) / mp.erfc(a)


def fit_tail(
    name: str, bits: int, count: int, knee: int, reach: float, f: Callable[[mpf, mpf], mpf]
) -> None:
    """f(a, w) for a in [0, reach], where w = knee / (knee + a), as a polynomial in 1/2 - w."""

    def target(v: mpf) -> tuple[mpf, mpf]:
        w = 0.5 - v
        return (f(knee / w - knee, w),) * 2

    fit(name, bits, count, mpf(-0.5), 0.5 - mpf(knee) / (knee + reach), target)


def normal_slope(a: mpf) -> mpf:
    return mp.ncdf(-a) - a * mp.npdf(a)


SLOPE_ZERO = mp.findroot(normal_slope, 0.75)


def erfc_tail(a: mpf, w: mpf) -> mpf:
    return mp.erfc(a) * mp.exp(a * a) / w


def gelu_tail(a: mpf, w: mpf) -> mpf:
    return mp.ncdf(-a) * mp.exp(a * a / 2) / w


def slope_tail(a: mpf, _: mpf) -> mpf:
    return normal_slope(a) * mp.exp(a * a / 2) / (SLOPE_ZERO - a)


def erfinv_near(centre: int) -> Target:
    def target(v: mpf) -> tuple[mpf, mpf]:
        x = mp.sqrt(-mp.expm1(-(v + centre)))
        return (mp.erfinv(x) / x,) * 2

    return target


def erfinv_far(centre: int) -> Target:
    def target(v: mpf) -> tuple[mpf, mpf]:
        s = v + centre
        y = mp.erfinv(mp.sqrt(-mp.expm1(-s * s)))
        return y - s, y

    return target


def reciprocal_gamma(f: mpf) -> tuple[mpf, mpf]:
    return (mp.rgamma(1 + f) - 1) / f, mp.rgamma(1 + f) / abs(f)


fit("erf_near", FLOAT, 7, 0, 1, erf_near)
fit("erf_near", DOUBLE, 12, 0, 1, erf_near)
fit("erf_far", FLOAT, 7, 0, 3, erf_far)
fit("erf_far", DOUBLE, 18, 0, 5, erf_far)
fit_tail("erfc_tail", FLOAT, 11, 2, 10.1, erfc_tail)
fit_tail("erfc_tail", DOUBLE, 23, 4, 27.3, erfc_tail)
fit_tail("gelu_tail", FLOAT, 10, 4, 14.5, gelu_tail)
fit_tail("gelu_tail", DOUBLE, 23, 4, 38.7, gelu_tail)
fit_tail("slope_tail", FLOAT, 9, 4, 14.7, slope_tail)
fit_tail("slope_tail", DOUBLE, 22, 4, 38.8, slope_tail)
show_twofold("slope_zero", SLOPE_ZERO)
fit("erfinv_near", FLOAT, 12, -2, 4.25, erfinv_near(2))
fit("erfinv_near", DOUBLE, 25, -3, 3.25, erfinv_near(3))
fit("erfinv_far", FLOAT, 8, -0.5, 1, erfinv_far(3))
fit("erfinv_far", DOUBLE, 26, -1.5, 2.01, erfinv_far(4))
fit("reciprocal_gamma", FLOAT, 8, -0.5, 0.5, reciprocal_gamma)
fit("reciprocal_gamma", DOUBLE, 15, -0.5, 0.5, reciprocal_gamma)
show_twofold("stirling_positive", mp.log(2 * mp.pi) / 2)
show_twofold("stirling_negative", mp.log(mp.pi / 2) / 2 + 64 * mp.log(2))
