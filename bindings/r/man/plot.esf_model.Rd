\name{plot.esf_model}
\alias{plot.esf_model}
\alias{plot.esf_som}
\alias{print.esf_model}
\alias{summary.esf_model}
\alias{print.summary.esf_model}
\title{Show a Model}
\description{
\code{plot} draws a map's units, a supervised network's learning curves, or else the rows in the
colours of their labels. Rows of more than two columns are placed by \code{\link{esf_embed}}.
\code{print} gives a model's size and figures, and \code{summary} adds its notes, its settings and
the rows with each label.
}
\usage{
\method{plot}{esf_model}(x, data = NULL, ...)
\method{plot}{esf_som}(x, what = "distances", ...)
\method{print}{esf_model}(x, ...)
\method{summary}{esf_model}(object, ...)
}
\arguments{
  \item{x, object}{A model.}
  \item{data}{The rows to draw. By default, those of the training.}
  \item{what}{The colour of a map's units: \code{"distances"} to their neighbours (the U-matrix),
    \code{"counts"} of rows, \code{"classes"}, or the name of a column.}
  \item{...}{Graphical parameters, such as \code{main}.}
}
\value{The model, invisibly; but \code{summary} gives a list that prints itself.}
\examples{
model <- esf_cluster(faithful)
summary(model)
plot(model)
plot(esf_som(iris[1:4]), "Petal.Length")
}
