# The library's option tables, and R's values as their text.

esf_options <- function(network = NULL) {
  rows <- do.call(rbind, .Call(C_list_options, list(network = network)))
  data.frame(
    name = rownames(rows), kind = rows[, 1], range = rows[, 2], default = rows[, 3],
    help = rows[, 4], row.names = NULL
  )
}

spell <- function(value) {
  if (is.logical(value)) {
    return(ifelse(value, "true", "false"))
  }
  if (!is.numeric(value)) {
    return(as.character(value))
  }
  short <- sprintf("%.15g", value)
  ifelse(as.numeric(short) == value, short, sprintf("%.17g", value))
}

option_texts <- function(name, value, kind) {
  if (!is.atomic(value) || anyNA(value)) fail("`", name, "` cannot be NA or a list")
  texts <- spell(value)
  switch(kind,
    list = if (is.numeric(value) && !is.null(names(value))) {
      paste0(names(value), "=", texts)
    } else {
      texts
    },
    size = paste(texts, collapse = "x"),
    counts = if (length(texts) > 0) paste(texts, collapse = ",") else "0",
    flag = setdiff(toString(texts), "false"),
    toString(texts)
  )
}

# Named texts. NULL, and FALSE for a flag, leave an option to the library.
as_settings <- function(network, values) {
  known <- .Call(C_list_options, list(network = network))
  values <- Filter(Negate(is.null), values)
  if (length(values) > 0 && (is.null(names(values)) || !all(nzchar(names(values))))) {
    fail("options must be given by name")
  }
  texts <- Map(function(name, value) {
    if (is.null(known[[name]])) fail("there is no option `", name, "`: see esf_options()")
    option_texts(name, value, known[[name]][1])
  }, names(values), values)
  stats::setNames(as.character(unlist(texts)), rep(names(values), lengths(texts)))
}
