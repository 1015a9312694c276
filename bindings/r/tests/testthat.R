library(testthat)
library(esfera)

test_check("esfera")
