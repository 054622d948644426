"""The distributions of a response, with their links."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from lexlib.errors import InputError

LINKS = {
    "binomial": ("logit", "probit"),
    "poisson": ("log",),
    "gamma": ("log", "identity", "inverse"),
    "inverse_gaussian": ("log", "identity", "inverse"),
}
"""Each family's links. The first is the default."""

_POWERS = {"gaussian": 0, "poisson": 1, "gamma": 2, "inverse_gaussian": 3}  # variance = mean**power

Array = np.ndarray


@dataclass(frozen=True)
class Family:
    """A family and its link. Binomial responses are proportions, weighted by their trials."""

    name: str = "gaussian"
    link: str = "identity"

    @property
    def dispersed(self) -> bool:
        """Whether the family has a dispersion to estimate."""
        return self.name not in ("binomial", "poisson")

    def check(self, y: Array, weights: Array, response: str) -> None:
        """Refuse values that the family cannot give."""
        counts = np.stack([y * weights, weights]) if self.name == "binomial" else y[None]
        whole = (np.abs(counts - counts.round()) < 1e-3).all(axis=0) & (y >= 0)
        good, needs = {
            "binomial": (whole & (y <= 1), "0 or 1, or counts as cbind(successes, failures)"),
            "poisson": (whole, "counts"),
        }.get(self.name, (y > 0, "values above 0"))
        if not good.all():
            raise InputError(
                f"family {self.name} needs {needs}, but {response} has {y[~good][0]:g}"
            )

    def mean(self, eta: Array) -> Array:
        """The inverse of the link."""
        if self.link == "inverse":
            return 1 / np.where(eta > 0, eta, np.nan)
        means = {"logit": special.expit, "probit": special.ndtr, "log": np.exp}
        with np.errstate(over="ignore"):
            return means.get(self.link, np.asarray)(eta)

    def linear(self, mu: Array) -> Array:
        """The link."""
        links = {"logit": special.logit, "probit": special.ndtri, "log": np.log}
        return (links | {"inverse": np.reciprocal}).get(self.link, np.asarray)(mu)

    def variance(self, mu: Array) -> Array:
        """The variance at a mean, for a dispersion and a weight of 1."""
        return mu * (1 - mu) if self.name == "binomial" else mu ** _POWERS[self.name]

    def information(self, eta: Array) -> Array:
        """The expected curvature of each row's log-likelihood."""
        return self.terms(self.mean(eta), eta)[2]

    def terms(self, y: Array, eta: Array) -> tuple[Array, Array, Array, Array]:
        """Each row's -2 log-likelihood less `constant`, and its log-likelihood's derivatives.

        These are by the linear predictor: the first, and minus the second and third.
        """
        if self.link == "logit":
            small = np.exp(-np.abs(eta))
            large = 1 / (1 + small)
            mu, curvature = 0.5 + np.copysign(large - 0.5, eta), small * large * large
            loss = 2 * (np.maximum(eta, 0) - y * eta - np.log(large))
            return loss, y - mu, curvature, curvature * (1 - 2 * mu)
        if self.link == "probit":
            parts = np.zeros((4, len(eta)))
            for share, sign in ((y, 1), (1 - y, -1)):
                x, log = sign * eta, special.log_ndtr(sign * eta)
                mills = np.exp(-x * x / 2 - log) / np.sqrt(2 * np.pi)
                bend = mills * (x + mills)
                parts += share * np.array(
                    [-2 * log, sign * mills, bend, sign * (mills - bend * (x + 2 * mills))]
                )
            return parts[0], parts[1], parts[2], parts[3]
        mu, k = self.mean(eta), _POWERS[self.name]
        expected = mu ** (2 - k)
        seen, loss = y / mu * expected, self.deviance(y, np.where(mu > 0, mu, np.nan))
        if self.link == "log":
            a, b = 1 - k, 2 - k
            return loss, seen - expected, b * expected - a * seen, b * b * expected - a * a * seen
        sign = 1 if self.link == "identity" else -1
        a, b, rate = sign * (1 - k) - 1, sign * (2 - k) - 1, sign / eta
        third = (b * (b - 1) * expected - a * (a - 1) * seen) * rate / eta**2
        return loss, (seen - expected) * rate, (b * expected - a * seen) * rate / eta, third

    def deviance(self, y: Array, mu: Array) -> Array:
        """Each row's deviance, for a weight of 1."""
        if self.name == "binomial":
            return 2 * (special.rel_entr(y, mu) + special.rel_entr(1 - y, 1 - mu))
        if self.name == "poisson":
            return 2 * special.kl_div(y, mu)
        if self.name == "gamma":
            return 2 * (y / mu - 1 - np.log(y / mu))
        return (y - mu) ** 2 if self.name == "gaussian" else (y / mu - 1) ** 2 / y

    def constant(self, y: Array, weights: Array) -> float:
        """The part of -2 log-likelihood that no parameter changes."""
        if self.name == "binomial":
            ways = -np.log1p(weights) - special.betaln(1 + weights * y, 1 + weights * (1 - y))
            return float(-2 * ways.sum())
        if self.name == "poisson":
            return float(2 * weights @ (special.gammaln(y + 1) + y - special.xlogy(y, y)))
        return float(_POWERS[self.name] * weights @ np.log(y))

    def normaliser(self, dispersion: float) -> tuple[float, float]:
        """What the dispersion adds to a row's -2 log-likelihood, and its slope by the log."""
        if self.name != "gamma":
            return float(np.log(2 * np.pi * dispersion)), 1.0
        shape = 1 / dispersion
        value = 2 * (shape - shape * np.log(shape) + special.gammaln(shape))
        return value, 2 * shape * (np.log(shape) - special.digamma(shape))

    def draw(self, mu: Array, sigma: float, weights: Array, rng: np.random.Generator) -> Array:
        """A response for each mean."""
        if self.name == "gaussian":
            return rng.normal(mu, sigma / np.sqrt(weights))
        if self.name == "binomial":
            return rng.binomial(weights.round().astype(int), mu) / weights
        if self.name == "poisson":
            return rng.poisson(mu).astype(float)
        if not (mu > 0).all():
            raise InputError(
                f"the {self.link} link gave a simulated mean below 0; use the log link"
            )
        if self.name == "gamma":
            return rng.gamma(sigma**-2, mu * sigma**2)
        return rng.wald(mu, sigma**-2)

    def cumulative(self, y: Array, mu: Array, sigma: float, weights: Array) -> tuple[Array, Array]:
        """The probability of a response below `y`, and of one that is not above it."""
        from scipy import stats  # slow to import

        if self.name == "binomial":
            y, law = (y * weights).round(), stats.binom(weights.round(), mu)
        elif self.name == "poisson":
            law = stats.poisson(mu)
        elif self.name == "gamma":
            law = stats.gamma(sigma**-2, scale=mu * sigma**2)
        elif self.name == "inverse_gaussian":
            law = stats.invgauss(mu * sigma**2, scale=sigma**-2)
        else:
            law = stats.norm(mu, sigma / np.sqrt(weights))
        return law.cdf(y - (not self.dispersed)), law.cdf(y)


def named(family: str, link: str | None) -> Family:
    """A family from its name, as R or Python would spell it."""
    name = str(family).lower().replace(".", "_").replace(" ", "_").replace("-", "_")
    if name not in LINKS:
        hint = "; for a normal response use stats.lmer" * (name in ("gaussian", "normal"))
        raise InputError(f"family must be one of {', '.join(LINKS)}, not {family!r}{hint}")
    if link is not None and link not in LINKS[name]:
        raise InputError(f"family {name} takes the link {' or '.join(LINKS[name])}, not {link!r}")
    return Family(name, link or LINKS[name][0])
