\name{esf_nearest}
\alias{esf_nearest}
\alias{esf_embed}
\title{Nearest Neighbours, and a Picture of Them}
\description{
\code{esf_nearest} searches exactly, in single precision and without scaling. \code{esf_embed} gives
each row a place in a plane near its nearest rows, as UMAP and t-SNE do. Only nearness means anything
there.
}
\usage{
esf_nearest(rows, codes = NULL, k = 1, threads = NULL)
esf_embed(x, ..., seed = 1, threads = NULL, verbose = FALSE)
}
\arguments{
  \item{rows, codes}{Matrices with the same columns. Without \code{codes}, each row's nearest other
    rows are found.}
  \item{k}{How many to find for each row.}
  \item{x, seed, threads, verbose}{As for \code{\link{esf_cluster}}.}
  \item{...}{Options from \code{esf_options()}, such as \code{scale = "none"}.}
}
\value{
\code{esf_nearest} gives a list of two matrices with \code{k} columns, nearest first: \code{index},
counting from 1, and \code{dist2}, the squared distances. \code{esf_embed} gives a matrix of \code{x}
and \code{y}.
}
\examples{
esf_nearest(iris[1:2, 1:4], iris[1:4], k = 3)
plot(esf_embed(iris[1:4]), col = iris$Species)
}
