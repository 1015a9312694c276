\name{esf_read}
\alias{esf_read}
\title{Read the Command's Files}
\description{
Reads delimited text, FCS, \file{.npy}, IDX, SOM_PAK or ESOM data, any of them gzipped. To train on
an FCS file with the command's choice of channels and transforms, give the network its name instead.
}
\usage{esf_read(path, ..., threads = NULL)}
\arguments{
  \item{path}{The names of one or more files, whose columns are matched by name.}
  \item{...}{Options from \code{esf_options()}, such as \code{separator = ";"}.}
  \item{threads}{By default all.}
}
\value{A data frame. For several files, its last column is \code{sample}, each row's file.}
\examples{
path <- tempfile(fileext = ".csv")
write.csv2(head(iris), path, row.names = FALSE)
esf_read(path)
}
