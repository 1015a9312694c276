\name{esf_options}
\alias{esf_options}
\title{A Network's Options}
\description{Lists what \code{...} takes. They are the command's options, with \code{_} for \code{-}.}
\usage{esf_options(network = NULL)}
\arguments{
  \item{network}{A model's \code{network}: \code{"sphere"} for \code{esf_cluster}, \code{"compete"}
    for \code{esf_kmeans}, and else the function's name without \code{esf_}. \code{NULL} lists only the
    options for reading files and for choosing and scaling columns, which all networks take.}
}
\value{A data frame of each option's name, kind, range, default and help. A default of \code{NA} is
chosen from the data.}
\examples{
esf_options("som")[c("name", "default")]
}
