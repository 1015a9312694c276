\name{esf_mlp}
\alias{esf_mlp}
\alias{esf_perceptron}
\alias{esf_adaline}
\alias{esf_counterprop}
\title{Learn Classes or Numbers}
\description{
A multilayer perceptron, Rosenblatt's Perceptron (for classes only), Adaline, and counterpropagation.
Each holds out a share of the rows to score itself on. Factors and text of few levels among the
columns are taken as categories.
}
\usage{
esf_mlp(x, y, ...)
esf_perceptron(x, y, ...)
esf_adaline(x, y, ...)
esf_counterprop(x, y, ...)
}
\arguments{
  \item{x}{As for \code{\link{esf_cluster}}, or a formula of plain columns.}
  \item{y}{A class or a number for each row, or the name of a column of them. After a formula, the
    data frame. A few distinct integers are classes, unless \code{task = "regress"} is given. Rows
    where it is \code{NA} are left out.}
  \item{...}{As for \code{\link{esf_cluster}}: \code{hidden = c(32, 16)}, \code{holdout = 0}.}
}
\value{
A model as from \code{\link{esf_cluster}}, whose part \code{held_out} marks the rows that it was
scored on.
}
\examples{
model <- esf_mlp(Species ~ ., iris)
model$figures$held_out_accuracy
predict(model, iris[c(1, 51, 101), ])

esf_adaline(mtcars[c("wt", "hp")], mtcars$mpg)
}
