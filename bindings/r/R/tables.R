# Matrices, data frames and files, as the library takes them.

# Numbers, logicals and factors are lent as they are. Other kinds become text, as in a file.
as_column <- function(column, name) {
  if (any(!is.atomic(column), is.complex(column), NCOL(column) != 1)) {
    fail("the column `", name, "` must be a plain vector of numbers or text")
  }
  if (inherits(column, c("integer64", "difftime"))) {
    return(as.double(column))
  }
  if (is.numeric(column) || is.logical(column) || is.factor(column)) {
    return(column)
  }
  text <- as.character(column)
  factor(text, levels = unique(text))
}

# A request's "data" and "names".
as_data <- function(x) {
  if (is.data.frame(x)) {
    return(list(data = Map(as_column, x, names(x)), names = names(x)))
  }
  if (all(is.character(x), is.null(dim(x)), length(x) > 0)) {
    return(list(data = path.expand(x)))
  }
  if (inherits(x, "sparseMatrix")) fail("`x` is sparse: make it dense with as.matrix()")
  if (!mode(x) %in% c("numeric", "logical") || any(is.factor(x), length(dim(x)) > 2)) {
    fail("`x` must be a matrix of numbers, a data frame, or the names of files")
  }
  x <- as.matrix(x)
  if (is.logical(x)) storage.mode(x) <- "integer"
  list(data = x, names = colnames(x))
}

# Columns are matched by name if both sides have names, and else by place.
as_fresh_data <- function(model, x) {
  inputs <- model$inputs
  if (is.numeric(x) && is.null(dim(x)) && length(inputs) > 1) x <- t(x)
  fresh <- c(as_data(x), list(model = model$bytes))
  named <- !identical(inputs, paste0("x", seq_along(inputs)))
  if (is.character(fresh$data) || (named && !is.null(fresh$names))) {
    return(fresh)
  }
  if (NCOL(x) != length(inputs)) {
    fail("the data has ", NCOL(x), " columns, but the model's had ", length(inputs))
  }
  fresh["names"] <- list(if (named) inputs)
  fresh
}

# A request's "known": a column's name, or a value for each row.
as_known <- function(y) {
  if (is.null(y) || (is.character(y) && length(y) == 1)) {
    return(y)
  }
  if (is.data.frame(y) && ncol(y) == 1) Map(as_column, y, names(y)) else list(as_column(y, "y"))
}

esf_read <- function(path, ..., threads = NULL) {
  if (!is.character(path)) fail("`path` must be the names of files")
  request <- c(as_data(path), list(settings = as_settings(NULL, list(...))))
  columns <- Filter(Negate(is.null), run_job(C_read_table, request, threads))
  list2DF(lapply(columns, function(column) replace(column, is.na(column), NA)))
}

esf_embed <- function(x, ..., seed = 1, threads = NULL, verbose = FALSE) {
  if (!is_count(seed, 0, 2^53)) fail("`seed` takes a whole number from 0 up")
  request <- c(as_data(x), list(settings = as_settings(NULL, list(...)), seed = seed))
  plane <- run_job(C_embed, request, threads, verbose)
  colnames(plane) <- c("x", "y")
  plane
}

as_numbers <- function(x, name) {
  x <- as.matrix(x)
  if (!is.numeric(x) || length(x) == 0) fail("`", name, "` must be a matrix of numbers")
  storage.mode(x) <- "double"
  x
}

esf_nearest <- function(rows, codes = NULL, k = 1, threads = NULL) {
  rows <- as_numbers(rows, "rows")
  if (!is.null(codes)) codes <- as_numbers(codes, "codes")
  if (!is.null(codes) && ncol(codes) != ncol(rows)) {
    fail("the rows have ", ncol(rows), " columns, but the codes have ", ncol(codes))
  }
  most <- if (is.null(codes)) nrow(rows) - 1 else nrow(codes)
  if (!is_count(k, 1, most)) fail("`k` takes a whole number from 1 up to ", most)
  found <- run_job(C_nearest, list(rows = rows, codes = codes, k = k), threads)
  storage.mode(found$index) <- "integer"
  found$index <- found$index + 1L
  found
}
