# Time one binomial fit with standard errors: Rscript glmer.R DATA.csv FORMULA lme4|glmmTMB
# Prints one value a line: the version, CPU seconds, the criterion, the estimates and their SEs.
args <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(args[3], character.only = TRUE))
data <- read.csv(args[1], stringsAsFactors = TRUE)
used <- system.time({
  fit <- (if (args[3] == "lme4") glmer else glmmTMB)(as.formula(args[2]), data, binomial)
  fixed <- coef(summary(fit))
})
if (is.list(fixed)) fixed <- fixed$cond
writeLines(paste(args[3], packageVersion(args[3])))
seconds <- used[["user.self"]] + used[["sys.self"]]
writeLines(format(c(seconds, -2 * logLik(fit), fixed[, 1], fixed[, 2]), digits = 15))
