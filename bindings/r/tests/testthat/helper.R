# 300 rows of whole numbers in three far classes, with a category and things to learn.
blobs <- function() {
  set.seed(1)
  kind <- sample(3, 300, replace = TRUE)
  centres <- rbind(c(20, 20, 80), c(80, 20, 20), c(50, 80, 50))
  rows <- round(centres[kind, ] + 3 * matrix(stats::rnorm(900), 300))
  data.frame(
    a = rows[, 1], b = rows[, 2], c = rows[, 3], site = rep(c("north", "s\u00fcd", "east"), 100),
    kind = factor(c("oak", "ash", "elm")[kind], c("oak", "elm", "ash")),
    price = rows[, 1] + rows[, 2] / 2
  )
}

quietly <- function(work) suppressWarnings(suppressMessages(work))

write_table <- function(table) {
  path <- tempfile(fileext = ".csv")
  writeLines(enc2utf8(c(
    paste(names(table), collapse = ","), do.call(paste, c(table, sep = ","))
  )), path, useBytes = TRUE)
  path
}

# Returns the folder of the results.
run_command <- function(...) {
  testthat::skip_if_not(nzchar(Sys.which("esfera")), "the command is not on the PATH")
  folder <- tempfile()
  status <- system2("esfera", c(..., "-q", "--no-report", "-o", folder), stderr = FALSE)
  testthat::expect_equal(status, 0)
  folder
}
