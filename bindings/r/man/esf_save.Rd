\name{esf_save}
\alias{esf_save}
\alias{esf_load}
\alias{esf_report}
\title{A Model's File and Its Report}
\description{
\code{esf_save} and \code{esf_load} use the \file{model.safetensors} of the command and the Python
package, which holds no rows. \code{esf_report} writes the command's \file{report.html}, and needs
\command{gnuplot} for its charts.
}
\usage{
esf_save(model, path)
esf_load(path)
esf_report(model, path, x = NULL, y = NULL, title = NULL, threads = NULL)
}
\arguments{
  \item{model}{A model.}
  \item{path}{The file's name.}
  \item{x}{The rows to report on. By default, those of the training.}
  \item{y}{Labels or numbers to score against, or the name of a column of them.}
  \item{title}{The page's title.}
  \item{threads}{By default all.}
}
\value{\code{esf_load} gives a model. The others give the path, invisibly.}
\examples{
path <- esf_save(esf_kmeans(iris[1:4], 3), tempfile())
model <- esf_load(path)
if (nzchar(Sys.which("gnuplot"))) {
  esf_report(model, tempfile(fileext = ".html"), iris, "Species")
}
}
