# Calls into the library, and what they tell the user.

fail <- function(...) stop(..., call. = FALSE)

is_count <- function(value, least = 1, most = .Machine$integer.max) {
  is.numeric(value) && length(value) == 1 &&
    isTRUE(value >= least && value <= most && value == round(value))
}

# A line that is written over, and that "" clears.
new_status_line <- function() {
  shown <- 0
  function(line) {
    width <- max(shown, nchar(line))
    if (width > 0) cat(formatC(line, width = -width), "\r", sep = "", file = stderr())
    shown <<- nchar(line)
  }
}

# A line that begins with a space belongs to the warning before.
add_warning <- function(warnings, text) {
  if (!startsWith(text, " ")) {
    return(c(warnings, text))
  }
  c(utils::head(warnings, -1), paste0(utils::tail(warnings, 1), "\n", text))
}

# Gathers notes, and shows them with the progress if `verbose`. The library's warnings wait in
# `warnings` until it has returned.
new_listener <- function(verbose) {
  listener <- list2env(list(notes = character(), warnings = character(), show = new_status_line()))
  listener$hear <- function(kind, text, share) {
    if (kind == "progress") {
      return(if (verbose) listener$show(sprintf("%s %.0f%%", text, 100 * share)))
    }
    text <- gsub("[[:cntrl:]]", "?", iconv(text, "UTF-8", "UTF-8", sub = "?"))
    listener$notes <- c(listener$notes, text)
    if (kind == "warning") {
      listener$warnings <- add_warning(listener$warnings, text)
    } else if (verbose || kind == "omission") {
      listener$show("")
      message(text)
    }
  }
  listener
}

# The request's items are described in src/input.h. The result has the attribute "notes" if asked.
run_job <- function(job, request, threads = NULL, verbose = FALSE, keep_notes = FALSE) {
  if (!is.null(threads) && !is_count(threads)) fail("`threads` takes a whole number from 1 up")
  listener <- new_listener(isTRUE(verbose))
  on.exit(listener$show(""))
  result <- .Call(job, c(request, list(threads = threads, hear = listener$hear)))
  for (text in listener$warnings) warning(text, call. = FALSE)
  if (keep_notes) attr(result, "notes") <- listener$notes
  result
}

as_path <- function(path) {
  if (!is.character(path) || length(path) != 1 || is.na(path)) fail("`path` must be one file name")
  path.expand(path)
}
