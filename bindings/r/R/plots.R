# A model's main picture, in base graphics.

# The user's arguments go before the defaults.
draw <- function(painter, defaults, ...) do.call(painter, utils::modifyList(defaults, list(...)))

label_colours <- function(label) {
  count <- max(1, label, na.rm = TRUE)
  colours <- c("grey70", grDevices::hcl(15 + 137.5 * (seq_len(count) - 1), 70, 55))
  colours[replace(label, is.na(label), 0) + 1]
}

plot_learning <- function(model, ...) {
  curves <- model$tensors[intersect(c("curve.training", "curve.held_out"), names(model$tensors))]
  scores <- do.call(cbind, lapply(curves, function(curve) curve[, 2]))
  steps <- model$tensors$curve.rows
  defaults <- list(
    x = if (is.null(steps)) seq_len(nrow(scores)) else steps, y = scores,
    type = if (nrow(scores) > 1) "l" else "p", lty = 1, pch = 16, col = c(4, 2),
    xlab = if (is.null(steps)) "Epoch" else "Training rows",
    ylab = if (model$classes > 0) "Accuracy" else "RMSE", main = network_title(model)
  )
  draw(graphics::matplot, defaults, ...)
  graphics::legend(
    "right", c("Training rows", "Held-out rows")[seq_along(curves)],
    lty = 1, col = c(4, 2), bty = "n"
  )
}

plot_rows <- function(model, data, ...) {
  request <- rows_request(model, data)
  columns <- model$scaling$columns
  if (length(columns) == 2) {
    plane <- unscaled(model, .Call(C_scaled_rows, request))
    axes <- list(xlab = columns[1], ylab = columns[2])
  } else {
    plane <- .Call(C_embed, c(request, seed = 1))
    axes <- list(xlab = "Neighbour embedding", ylab = "", xaxt = "n", yaxt = "n", asp = 1)
  }
  defaults <- list(
    x = plane[, 1], y = plane[, 2], col = label_colours(main_label(predict(model, data))),
    pch = if (nrow(plane) > 20000) "." else 20, main = network_title(model)
  )
  draw(function(x, y, ...) graphics::plot(x, y, ...), c(defaults, axes), ...)
}

plot.esf_model <- function(x, data = NULL, ...) {
  if (is.null(x$tensors$curve.training)) plot_rows(x, data, ...) else plot_learning(x, ...)
  invisible(x)
}

# Where each unit lies, with neighbours 1 apart and the first at (1, 1) on a square grid.
unit_places <- function(map) {
  x <- as.vector(map$tensors$unit.grid_x)
  y <- as.vector(map$tensors$unit.grid_y)
  if (map$settings$topology != "hex") {
    return(cbind(x = x + 1, y = y + 1))
  }
  cbind(x = x + 1 + y %% 2 / 2, y = (y + 1) * sqrt(0.75))
}

unit_values <- function(map, what) {
  column <- match(what, map$scaling$columns)
  tensor <- c(distances = "unit.neighbour_distance", counts = "unit.rows", classes = "unit.class")
  values <- if (is.na(column)) map$tensors[[tensor[what]]] else map$codes[, column]
  if (is.null(values)) {
    fail('`what` takes "distances", "counts", a column\'s name or, if the map has them, "classes"')
  }
  as.vector(values)
}

plot.esf_som <- function(x, what = "distances", ...) {
  values <- unit_values(x, what)
  places <- unit_places(x)
  corners <- if (x$settings$topology == "hex") 6 else 4
  angles <- c((2 * seq_len(corners) - 1) * pi / corners, NA)
  reach <- 0.5 / cos(pi / corners)
  if (what == "classes") {
    colours <- label_colours(values + 1)
    key <- list(legend = seq_len(x$classes), fill = label_colours(seq_len(x$classes)))
  } else {
    breaks <- pretty(values, 8)
    shades <- grDevices::hcl.colors(max(1, length(breaks) - 1))
    colours <- shades[findInterval(values, breaks, all.inside = TRUE)]
    key <- list(legend = rev(paste("from", format(breaks[seq_along(shades)]))), fill = rev(shades))
  }
  titles <- c(distances = "Distance to neighbours", counts = "Rows won", classes = "Classes")
  defaults <- list(
    x = c(0.5, 1.3 * max(places[, 1]) + 1), y = range(places[, 2]) + c(-0.6, 0.6), type = "n",
    asp = 1, axes = FALSE, xlab = "", ylab = "",
    main = if (what %in% names(titles)) titles[[what]] else what
  )
  draw(graphics::plot, defaults, ...)
  graphics::polygon(
    outer(reach * cos(angles), places[, 1], "+"), outer(reach * sin(angles), places[, 2], "+"),
    col = colours, border = "white"
  )
  graphics::legend("right", legend = key$legend, fill = key$fill, bty = "n", cex = 0.8)
  invisible(x)
}
