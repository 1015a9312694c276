\name{esf_cluster}
\alias{esf_cluster}
\alias{esf_cut}
\alias{esf_som}
\alias{esf_kmeans}
\alias{esfera}
\alias{esfera-package}
\title{Cluster or Map the Rows of a Table}
\description{
\code{esf_cluster} finds classes of any shape, and how many there are, with the sphere network.
\code{esf_cut} gives a copy of its model with another count of classes, without training.
\code{esf_som} trains a self-organising map, and \code{esf_kmeans} a winner-take-all layer.

The defaults are those of the \command{esfera} command. So columns in mixed units are standardised,
text and row ids are left out with a message, and rows with missing cells are labelled from the cells
that they have. The same data and \code{seed} give the same model on any machine. R's own random
numbers play no part.
}
\usage{
esf_cluster(x, classes = NULL, ...)
esf_cut(model, classes)
esf_som(x, grid = NULL, ...)
esf_kmeans(x, k, ...)
}
\arguments{
  \item{x}{A matrix of numbers, a data frame, or the names of files that the command reads.}
  \item{classes}{How many classes to give. By default, as many as the data shows.}
  \item{model}{From \code{esf_cluster}.}
  \item{grid}{The units across and down, such as \code{c(10, 10)}. By default it suits the rows.}
  \item{k}{The number of units.}
  \item{...}{Any option that \code{\link{esf_options}} lists for the network, such as
    \code{seed = 2}, \code{scale = "none"} or \code{categorical = c("a", "b")}, and these:
    \describe{
      \item{\code{weights}}{A weight for each row, or the name of a column of them.}
      \item{\code{from}}{For a map, an earlier one to go on from, or its file.}
      \item{\code{threads}}{By default all. The results are the same.}
      \item{\code{verbose}}{\code{TRUE} shows the notes and the progress.}
      \item{\code{keep_data}}{\code{FALSE} keeps \code{x} out of the model, and so out of a file from
        \code{saveRDS}. Plots and reports must then be given it.}
    }}
}
\value{
A list of class \code{"esf_model"}, which \code{\link{saveRDS}} can keep. Among its parts:
  \item{labels}{What \code{\link{predict.esf_model}} gives for the training rows.}
  \item{codes}{Each unit's place, in the data's own units.}
  \item{classes}{How many classes it has.}
  \item{settings, figures}{What training was asked for, and what it measured.}
  \item{notes}{What was done with the columns and cells, in words.}
  \item{tensors}{The arrays of the model's file, in which indices count from 0.}
}
\seealso{\code{\link{esf_mlp}}, \code{\link{esf_report}}, \code{\link{as_kohonen}}}
\examples{
model <- esf_cluster(faithful)
model
table(fitted(model), fitted(esf_cut(model, 4)))

map <- esf_som(iris[1:4], grid = c(6, 4), topology = "hex")
plot(map)

esf_kmeans(USArrests, 3)$codes
}
