# Trains R's kohonen on float32 rows, writes its codes, and prints the seconds that training took.
# Arguments: rows' file, columns, side, epochs, mode, neighbourhood, seed, codes' file.
suppressMessages(library(kohonen))
argument <- commandArgs(trailingOnly = TRUE)
cells <- readBin(argument[1], "double", file.size(argument[1]) / 4, size = 4)
rows <- matrix(cells, ncol = as.integer(argument[2]), byrow = TRUE)
side <- as.integer(argument[3])
grid <- somgrid(side, side, neighbourhood.fct = argument[6])
set.seed(as.integer(argument[7]))
seconds <- system.time(
    map <- som(rows, grid, rlen = as.integer(argument[4]), mode = argument[5], cores = 1)
)[["elapsed"]]
writeBin(as.vector(t(getCodes(map))), argument[8], size = 4)
cat(seconds)
