# A floor on lmerTest's time, for models that it takes many minutes or hours to fit:
# Rscript lmer_floor.R DATA.csv FORMULA
# For its df, lmerTest takes numDeriv's Hessian and Jacobian of the criterion. This counts their
# evaluations and times some. It leaves out the search for the minimum, which comes on top.
# Prints one value a line: versions, CPU seconds, the evaluations, and the criterion at lme4's start.
suppressMessages(library(lmerTest))
args <- commandArgs(trailingOnly = TRUE)
parts <- lFormula(as.formula(args[2]), read.csv(args[1], stringsAsFactors = TRUE))
start <- parts$reTrms$theta + 0  # a copy, since lme4 writes into its own
criterion <- do.call(mkLmerDevfun, parts)

times <- c()
while (length(times) < 9 && sum(times) < 1) {
  used <- system.time(value <- criterion(start))
  times <- c(times, used[["user.self"]] + used[["sys.self"]])
}
calls <- 0
count <- function(x) calls <<- calls + 1
invisible(list(numDeriv::hessian(count, c(start, 1)), numDeriv::jacobian(count, c(start, 1))))
writeLines(sprintf("lmerTest %s and lme4 %s", packageVersion("lmerTest"), packageVersion("lme4")))
writeLines(format(c(calls * median(times), calls, value), digits = 15))
