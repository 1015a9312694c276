test_that("a model survives saveRDS and its own file", {
  table <- blobs()[1:3]
  model <- esf_cluster(table)
  path <- tempfile()
  saveRDS(model, path)
  expect_equal(model$classes, 3)
  expect_equal(predict(readRDS(path), table), model$labels)
  expect_equal(predict(esf_load(esf_save(model, path)), table), model$labels)
  expect_error(plot(esf_cluster(table, keep_data = FALSE)), "holds no rows")
})

test_that("a far row is noise, and the tree can be cut", {
  model <- esf_cluster(rbind(blobs()[1:3], c(99, 99, 0)), noise = TRUE)
  classes <- fitted(model)
  kept <- classes > 0
  expect_equal(classes[301], 0)
  expect_equal(which.max(model$labels$outlier), 301)
  expect_equal(max.col(predict(model, type = "prob"))[kept], classes[kept])
  coarse <- fitted(esf_cut(model, 2))
  expect_setequal(coarse[kept], 1:2)
  expect_equal(nrow(unique(cbind(classes, coarse)[kept, ])), 3)
})

test_that("a map goes on from an earlier one", {
  table <- blobs()[1:3]
  map <- esf_som(table, c(4, 3))
  expect_equal(esf_som(table[1:9, ], from = map, epochs = 0)$codes, map$codes)
})

test_that("an interrupt stops the training, and reaches R's handlers", {
  rows <- matrix(stats::runif(1e5), ncol = 10)
  system(paste0("(sleep 0.5; kill -INT ", Sys.getpid(), ")"), wait = FALSE)
  outcome <- tryCatch(esf_som(rows, c(30, 30), epochs = 1e6), interrupt = function(...) "stopped")
  expect_equal(outcome, "stopped")
  expect_equal(nrow(esf_kmeans(rows, 2)$codes), 2)
})

test_that("models print, sum up and plot", {
  table <- blobs()
  map <- esf_som(table[1:3], c(4, 3), topology = "hex", classes = 3)
  expect_output(print(map), "map: 3 classes, 4 by 3 units, 3 columns, 300 rows")
  expect_output(print(summary(esf_cluster(table[1:3]))), "Using 3 columns.*seed.*Rows with each")
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  others <- list(
    esf_cluster(table[1:2]), esf_kmeans(table[1:3], 4), quietly(esf_mlp(table, "kind")),
    quietly(esf_counterprop(table, "price"))
  )
  for (model in others) expect_silent(plot(model, main = "A title"))
  for (what in c("distances", "counts", "classes", "b")) expect_silent(plot(map, what))
  expect_error(plot(map, "d"), "`what` takes")
})

test_that("the report is the command's page", {
  skip_if_not(nzchar(Sys.which("gnuplot")))
  table <- blobs()
  path <- esf_report(esf_cluster(table[1:3]), tempfile(), y = table$kind, title = "Three blobs")
  expect_match(paste(readLines(path), collapse = ""), "Three blobs.*<svg|Three blobs.*<img")
})

test_that("kohonen agrees on the winners and the neighbours, and draws its plots", {
  skip_if_not_installed("kohonen")
  rows <- as.matrix(blobs()[1:3])
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  for (scale in c("none", "standard")) {
    map <- esf_som(rows, c(5, 4), topology = "hex", scale = scale, torus = scale == "none")
    theirs <- as_kohonen(map)
    learnt <- theirs$data[[1]]
    mapped <- kohonen::map(theirs, learnt)
    expect_equal(mapped$unit.classif, map$labels$unit)
    expect_equal(mapped$distances, theirs$distances, tolerance = 1e-4)
    touching <- abs(kohonen::unit.distances(theirs$grid) - 1) < 1e-6
    u_matrix <- rowSums(as.matrix(stats::dist(theirs$codes[[1]])) * touching) / rowSums(touching)
    expect_equal(unname(u_matrix), c(map$tensors$unit.neighbour_distance), tolerance = 1e-4)
    for (type in c("codes", "changes", "counts", "dist.neighbours", "mapping", "quality")) {
      expect_error(quietly(plot(theirs, type = type)), NA) # kohonen warns of its own par()
    }
    expect_silent(kohonen::add.cluster.boundaries(theirs, rep(1:2, 10)))
  }
})

test_that("the search is exact, and the embedding keeps classes apart", {
  table <- blobs()
  rows <- as.matrix(table[1:3])
  squares <- unname(round(as.matrix(stats::dist(rows))^2))
  found <- esf_nearest(rows, rows[1:40, ], 3)
  expect_equal(found$index, t(apply(squares[, 1:40], 1, order))[, 1:3])
  expect_equal(found$dist2, t(apply(squares[, 1:40], 1, sort))[, 1:3])
  expect_equal(table$kind[esf_nearest(esf_embed(rows))$index], table$kind)
})
