\name{as_kohonen}
\alias{as_kohonen}
\title{A Map for the kohonen Package}
\description{Lets scripts that were written for \pkg{kohonen} keep their plots.}
\usage{as_kohonen(map, x = NULL)}
\arguments{
  \item{map}{From \code{\link{esf_som}} or \code{\link{esf_load}}.}
  \item{x}{The rows to put on it. By default, those of the training, if the map holds them.}
}
\value{
An object of class \code{"kohonen"}, with the same numbers for the units. Its data and codes are as
the map learnt them: if the columns were standardised, it is as if \code{scale(x)} had been given to
\code{kohonen::som}, and the data has the same attributes.
}
\examples{
if (requireNamespace("kohonen")) {
  plot(as_kohonen(esf_som(iris[1:4], grid = c(5, 4))), type = "codes")
}
}
