# Simulates trials.csv, and stores what glmmTMB, lme4, lmerTest and emmeans make of it. Run in this
# folder: Rscript make.R
suppressMessages({library(glmmTMB); library(lmerTest); library(emmeans); library(splines)})
emm_options(lmer.df = "satterthwaite", msg.interaction = FALSE)
set.seed(1)

d <- expand.grid(subject = 1:30, item = 1:40)
d <- d[runif(nrow(d)) < 0.5 + 0.4 * d$subject / 30, ]
n <- nrow(d)
draw <- function(index, sd) rnorm(max(index), 0, sd)[index]
a <- sample(3, n, TRUE, c(0.45, 0.35, 0.2))
d$prime <- c("form", "meaning", "none")[a]
d$group <- c("l1", "l2")[1 + (d$subject %% 3 == 0)]
d$level <- sample(c("a", "b", "c", "d", "e"), n, TRUE)
d$x <- round(rnorm(n), 2)
d$z <- round(draw(d$item, 1), 2)
d$two <- sample(0:1, n, TRUE, c(0.7, 0.3))
d$w <- sample(4, n, TRUE)
d$pair <- sample(300, n, TRUE)
d$row <- 1:n
eta <- 0.3 * (a - 2) + 0.4 * d$x - 0.3 * d$z + 0.2 * (d$group == "l2") * a + draw(d$subject, 0.8) +
  draw(d$item, 0.6) + d$x * draw(d$subject, 0.5) + draw(d$subject * 3 + a, 0.4) + draw(d$pair, 0.3)
d$correct <- rbinom(n, 1, plogis(1 + eta))
d$hits <- rbinom(n, 3 + d$w, plogis(eta))
d$misses <- 3 + d$w - d$hits
d$count <- rpois(n, exp(0.5 + eta / 2))
d$rt <- round(rgamma(n, 25, 25 / (650 + 50 * eta)), 1)
write.csv(d, "trials.csv", row.names = FALSE, quote = FALSE)
d <- read.csv("trials.csv", stringsAsFactors = TRUE)

save <- function(fits, file) {
  lines <- sapply(fits, jsonlite::toJSON, auto_unbox = TRUE, digits = I(9), na = "null", null = "null")
  writeLines(c("[", paste(lines, collapse = ",\n"), "]"), file)
}
plain <- function(table) data.frame(term = rownames(table), estimate = table[, 1], se = table[, 2], row.names = NULL)
pairs_of <- function(fit, x, by, adjust) {
  means <- emmeans(fit, x, by = by)
  list(x = I(x), by = by, adjust = adjust, means = as.data.frame(means),
       pairs = as.data.frame(summary(pairs(means, adjust = adjust), infer = TRUE)))
}

crossed <- "+ (1 | subject) + (1 | item)"
slopes <- "+ (x | subject) + (1 | item)"
generalised <- function(fixed, random, family, link, weights = NULL) {
  formula <- paste(fixed, random)
  law <- get(c(binomial = "binomial", poisson = "poisson", gamma = "Gamma")[family])(link)
  d$given <- if (is.null(weights)) 1 else d[[weights]]
  start <- if (link == "identity") list(beta = c(650, 0, 0), theta = c(3, 3, 0, 3))
  fit <- glmmTMB(as.formula(formula), d, law, weights = given, start = start)
  stopifnot(fit$sdr$pdHess)
  peer <- if (family != "gamma") {
    control <- glmerControl("bobyqa", tolPwrss = 1e-12)
    glmer(as.formula(formula), d, law, weights = given, control = control)
  }
  list(
    formula = formula, family = family, link = link, weights = weights,
    criterion = -2 * c(logLik(fit)), aic = AIC(fit), fixed = plain(coef(summary(fit))$cond),
    sd = I(unname(unlist(lapply(VarCorr(fit)$cond, attr, "stddev")))), sigma = sigma(fit),
    fitted = unname(fitted(fit)[1:5]),
    emmeans = if (grepl("prime", fixed)) pairs_of(fit, "prime", "group", "tukey"),
    lme4 = if (!is.null(peer)) list(criterion = -2 * c(logLik(peer)), fixed = plain(coef(summary(peer))))
  )
}
save(list(
  generalised("correct ~ prime * group + x", crossed, "binomial", "logit"),
  generalised("correct ~ x + z", slopes, "binomial", "logit"),
  generalised("correct ~ x + z", crossed, "binomial", "probit"),
  generalised("cbind(hits, misses) ~ x + z", "+ (x || subject) + (1 | item) + (1 | pair)", "binomial", "logit"),
  generalised("cbind(hits, misses) ~ prime * group", "+ (prime | subject) + (1 | row)", "binomial", "logit"),
  generalised("count ~ x + z", slopes, "poisson", "log"),
  generalised("count ~ x + z", "+ (1 | subject/prime)", "poisson", "log", "w"),
  generalised("rt ~ x + z", slopes, "gamma", "log"),
  generalised("rt ~ x + z", crossed, "gamma", "log", "w"),
  generalised("rt ~ x + z", slopes, "gamma", "identity")
), "glmm.json")

linear <- function(fixed, random, contrasts = NULL, weights = NULL, emmeans = list()) {
  formula <- paste(fixed, random)
  d$given <- if (is.null(weights)) 1 else d[[weights]]
  schemes <- list(sum = contr.sum, helmert = contr.helmert, sdif = MASS::contr.sdif)
  for (name in names(contrasts)) contrasts(d[[name]]) <- schemes[[contrasts[[name]]]](levels(d[[name]]))
  for (name in names(contrasts)) if (contrasts[[name]] != "sdif") colnames(contrasts(d[[name]])) <- NULL
  control <- lmerControl("bobyqa", optCtrl = list(rhoend = 1e-9))
  fit <- lmer(as.formula(formula), d, weights = given, control = control)
  new <- transform(d[1:5, ], subject = c(1, 2, 99, 4, 5), x = x + 1, z = z + 3)
  list(
    formula = formula, contrasts = contrasts, weights = weights, criterion = REMLcrit(fit),
    fixed = cbind(plain(coef(summary(fit))), df = unname(coef(summary(fit))[, "df"])),
    F = I(anova(fit)[["F value"]]), fitted = unname(fitted(fit)[1:5]),
    scaled = unname(residuals(fit, "pearson", scaled = TRUE)[1:5]),
    predicted = unname(predict(fit, new, allow.new.levels = TRUE)),
    emmeans = lapply(emmeans, function(asked) pairs_of(update(fit, data = d), asked[[1]], asked[[2]], asked[[3]]))
  )
}
save(list(
  linear("rt ~ prime * group + x + two", slopes, emmeans = list(
    list("prime", NULL, "tukey"), list("prime", "group", "tukey"), list("prime", "group", "holm"),
    list(c("prime", "group"), NULL, "tukey"), list("group", "prime", "bonferroni"))),
  linear("rt ~ prime * group * x", "+ (prime | subject) + (1 | item)", list(prime = "sum", group = "sum")),
  linear("rt ~ prime * level", crossed, list(prime = "helmert", level = "sdif"),
         emmeans = list(list("level", "prime", "none"))),
  linear("rt ~ ordered(level) * group", crossed),
  linear("rt ~ ns(z, 4) + x", slopes, weights = "w")
), "linear.json")
