# A map as an object of the kohonen package.

# Undoes the scaling, but not a transform.
unscaled <- function(model, rows) {
  t(t(rows) / as.vector(model$scaling$factor) + as.vector(model$scaling$offset))
}

# The space in which the map learnt. Without scaling, that is the data's own but for a shift and a
# common factor, which are undone.
in_map_space <- function(map, rows) {
  scaling <- map$scaling
  colnames(rows) <- scaling$columns
  if (scaling$scale == "none") {
    return(unscaled(map, rows))
  }
  rows
}

as_kohonen <- function(map, x = NULL) {
  if (!inherits(map, "esf_som")) fail("`map` must come from esf_som()")
  if (!requireNamespace("kohonen", quietly = TRUE)) fail("as_kohonen() needs the package kohonen")
  settings <- map$settings
  grid <- kohonen::somgrid(
    settings$width, settings$height,
    topo = if (settings$topology == "hex") "hexagonal" else "rectangular",
    neighbourhood.fct = if (settings$neighbourhood == "bubble") "bubble" else "gaussian",
    toroidal = settings$surface == "torus"
  )
  # kohonen shifts the other rows of a hexagonal grid.
  grid$pts <- unit_places(map)
  codes <- in_map_space(map, map$tensors$codes)
  rownames(codes) <- paste0("V", seq_len(nrow(codes)))
  parts <- list(
    data = NULL, grid = grid, codes = list(codes), changes = map$tensors$training.error,
    na.rows = integer(), user.weights = 1, distance.weights = 1, whatmap = 1L,
    maxNA.fraction = 1 - 0.5 / ncol(codes), dist.fcts = "sumofsquares"
  )
  if (!is.null(x) || !is.null(map$training)) {
    labels <- predict(map, x)
    rows <- in_map_space(map, .Call(C_scaled_rows, rows_request(map, x)))
    if (map$scaling$scale %in% c("standard", "minmax")) {
      attributes(rows)[c("scaled:center", "scaled:scale")] <-
        list(as.vector(map$scaling$offset), 1 / as.vector(map$scaling$factor))
    }
    parts[c("data", "unit.classif", "distances", "na.rows")] <-
      list(list(rows), labels$unit, labels$distance^2, which(is.na(labels$unit)))
  }
  structure(parts, class = "kohonen")
}
