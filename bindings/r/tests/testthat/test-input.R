test_that("matrices and data frames of any kind give the same model", {
  table <- blobs()[1:3]
  table$b[7] <- NA
  expected <- esf_kmeans(table, 5)
  whole <- as.matrix(table)
  storage.mode(whole) <- "integer"
  for (x in list(as.matrix(table), whole, as.data.frame(whole))) {
    expect_identical(esf_kmeans(x, 5)$bytes, expected$bytes)
  }
  expect_equal(esf_kmeans(unname(whole), 5)$labels, expected$labels)
})

test_that("columns go by name, or else by place", {
  table <- blobs()
  named <- esf_kmeans(table[1:3], 3)
  bare <- unname(as.matrix(table[1:3]))
  expect_equal(predict(named, rev(table)), named$labels)
  expect_equal(predict(named, bare), named$labels)
  expect_equal(predict(named, bare[9, ])$unit, named$labels$unit[9])
  expect_equal(predict(esf_kmeans(bare, 3), table[1:3]), named$labels)
  expect_error(predict(named, table[1:2]), "no column 'c'")
  expect_error(predict(named, bare[, 1:2]), "has 2 columns, but the model's had 3")
  expect_error(predict(named, data = table), "newdata")
})

test_that("a row without cells has no labels", {
  table <- blobs()
  fresh <- data.frame(a = c(NA, 20), b = c(NA, 20), c = c(NA, 80))
  labels <- predict(esf_cluster(table[1:3]), fresh)
  expect_true(all(is.na(labels[1, -1])))
  expect_false(anyNA(labels[2, ]))
  prediction <- predict(quietly(esf_mlp(table[1:3], table$kind)), fresh)$prediction
  expect_equal(prediction, factor(c(NA, "oak"), levels(table$kind)))
  expect_false(is.na(predict(esf_kmeans(table[1:3], 3), list2DF(list(a = NA, b = 1, c = 2)))$unit))
})

test_that("a formula picks the columns and the target", {
  table <- blobs()
  model <- quietly(esf_mlp(kind ~ . - price - site, data = table))
  expect_identical(model$bytes, quietly(esf_mlp(table[c(1:3, 5)], "kind"))$bytes)
  expect_equal(fitted(model), table$kind)
  chances <- predict(model, table, type = "prob")
  expect_equal(colnames(chances), levels(table$kind))
  expect_equal(max.col(chances), as.integer(table$kind))
  expect_equal(sum(model$held_out), model$figures$held_out_rows)
  expect_error(esf_mlp(log(price) ~ a, table), "plain columns")
})

test_that("a weight of 2 counts as two copies", {
  table <- blobs()[1:3]
  weights <- rep(1:2, 150)
  repeated <- esf_kmeans(table[rep(1:300, weights), ], 5, scale = "none")
  expect_equal(esf_kmeans(table, 5, weights = weights, scale = "none")$codes, repeated$codes)
})

test_that("what is passed over is told", {
  table <- blobs()
  table$day <- as.Date("2020-01-01") + 1:100
  expect_message(esf_som(table), "Left out \\(text\\): site, kind, day")
  table$a[3] <- 1e12
  expect_warning(esf_som(table[1:3]), "1 wild cell.*\n  row 3, column 1")
})

test_that("bad input is refused by its cause", {
  table <- blobs()[1:3]
  expect_error(esf_kmeans(table, 0), "`k` takes a whole number")
  expect_error(esf_som(table, c(3, 0)), "`grid` takes a size")
  expect_error(esf_som(table, rate = 0.5), "`rate` needs `mode=online`")
  expect_error(esf_som(table, rlen = 5), "no option `rlen`")
  expect_error(esf_som(table, epochs = NA), "cannot be NA")
  expect_error(esf_som(table, weights = 1:3), "300 rows, but `weights` has 3")
  expect_error(esf_mlp(table, 1:3), "300 rows, but `y` has 3")
  expect_error(esf_som(table[0, ]), "no rows")
  expect_error(esf_som(list(1, 2)), "must be a matrix of numbers")
  expect_error(esf_som(data.frame(a = I(list(1, 2)))), "column `a` must be a plain vector")
  expect_error(esf_load(tempfile()), "No such file")
})
