# Recomputes each walker's means from the single ratings, checks them against the atlas's, and fits a mixed model
# to each trait. In the unzipped folder: Rscript analysis.R. It needs the package lme4, and writes to results/.

read_table <- function(name, text) {
  path <- sprintf("data/table-%s_data.csv", name)
  read.csv(path, na.strings = "", encoding = "UTF-8", colClasses = setNames(rep("character", length(text)), text))
}
ratings <- read_table("ratings", c("trait_id", "trait", "walker"))
atlas <- read_table("traits", c("trait_id", "walker"))

# These rows are kept for the record, and no result uses them.
for (mark in intersect(c("excluded", "repeated", "practice", "trait_hidden"), names(ratings))) {
  ratings <- ratings[!ratings[[mark]], ]
}
if (nrow(ratings) == 0) {
  message("This dataset has no ratings of recorded walkers.")
  quit(save = "no")
}

# A rater counts once for each walker. The adjusted mean is the least-squares fit of
# rating = walker + leniency, in which leniency averages zero.
walker_means <- function(trait) {
  cells <- aggregate(aligned_value ~ walker + session, trait, mean)
  cells$mean <- cells$adjusted_mean <- ave(cells$aligned_value, cells$walker)
  repeat {
    leniency <- ave(cells$aligned_value - cells$adjusted_mean, cells$session)
    previous <- cells$adjusted_mean
    cells$adjusted_mean <- ave(cells$aligned_value - leniency, cells$walker)
    if (max(abs(cells$adjusted_mean - previous)) < 1e-10) break
  }
  cbind(trait[1, c("trait_id", "trait")], cells[!duplicated(cells$walker), c("walker", "mean", "adjusted_mean")], row.names = NULL)
}

# Walkers and raters are crossed random effects, and the view is a fixed one. With repeats, walker:session is
# private taste. Add your own predictors here.
mixed_model <- function(trait) {
  if (length(unique(trait$session)) < 3 || length(unique(trait$walker)) < 3) return(NULL)
  terms <- c(
    if (length(unique(trait$view)) > 1) "factor(view)", "(1 | walker)", "(1 | session)",
    if (anyDuplicated(trait[c("walker", "session")])) "(1 | walker:session)"
  )
  tryCatch({
    model <- lme4::lmer(reformulate(terms, "aligned_value"), trait)
    fixed <- coef(summary(model))
    random <- as.data.frame(lme4::VarCorr(model))
    data.frame(
      trait[1, c("trait_id", "trait")], term = c(rownames(fixed), paste("variance of", random$grp)),
      estimate = c(fixed[, 1], random$vcov), se = c(fixed[, 2], rep(NA, nrow(random))), row.names = NULL
    )
  }, error = function(problem) message("No model for ", trait$trait[1], ": ", conditionMessage(problem)))
}

invisible(loadNamespace("lme4"))
traits <- split(ratings, ratings$trait_id)
means <- do.call(rbind, lapply(traits, walker_means))
both <- merge(means, atlas, by = c("trait_id", "walker"))
gap <- max(abs(both$mean.x - both$mean.y), abs(both$adjusted_mean.x - both$adjusted_mean.y))
stopifnot(nrow(both) == nrow(atlas), nrow(both) == nrow(means), gap < 1e-4)
cat(sprintf("All %d means are the atlas's; the largest difference is %.1g.\n", nrow(means), gap))

models <- do.call(rbind, lapply(traits, mixed_model))
dir.create("results", showWarnings = FALSE)
write.csv(means, "results/means.csv", row.names = FALSE, na = "")
if (!is.null(models)) {
  write.csv(models, "results/models.csv", row.names = FALSE, na = "")
  print(models[-1], digits = 3, row.names = FALSE)
}
