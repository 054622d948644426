"""Mixed models that match lme4, lmerTest, glmmTMB and emmeans, intervals and Bayes factors."""

from lexlib.stats.differences import contrast_over
from lexlib.stats.effect_sizes import dz, over_seeds, pool_seeds
from lexlib.stats.fit import Fit
from lexlib.stats.intervals import (
    Interval,
    bootstrap,
    correlation,
    log_bayes_factor,
    mean,
    proportion,
)
from lexlib.stats.models import compare, glmer, lm, lmer
from lexlib.stats.simulation import power, variance_intervals
from lexlib.stats.summaries import mean_over, means
from lexlib.stats.tables import coefficients, describe, table
from lexlib.stats.tables import read as read_fit
from lexlib.stats.validation import Gains, folds, gains

__all__ = [
    "Fit",
    "Gains",
    "Interval",
    "bootstrap",
    "coefficients",
    "compare",
    "contrast_over",
    "correlation",
    "describe",
    "dz",
    "folds",
    "gains",
    "glmer",
    "lm",
    "lmer",
    "log_bayes_factor",
    "mean",
    "mean_over",
    "means",
    "over_seeds",
    "pool_seeds",
    "power",
    "proportion",
    "read_fit",
    "table",
    "variance_intervals",
]
