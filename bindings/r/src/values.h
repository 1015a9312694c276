/* R's values, to and from C's. Text is UTF-8 on the library's side. */
#ifndef ESF_R_VALUES_H
#define ESF_R_VALUES_H

#define R_NO_REMAP
#include <Rinternals.h>

/* A list's item of this name, or NULL. */
SEXP r_find(SEXP list, const char *name);

/* A list of `count` items, to be filled in by r_put, which keeps the item from the collector. */
SEXP r_new_list(size_t count);
SEXP r_put(SEXP list, size_t place, const char *name, SEXP item);

/* NULL gives NA. */
SEXP r_char(const char *text);
SEXP r_text(const char *text);
SEXP r_texts(const char *const *texts, size_t count);

/* These last until .Call returns. NULL and NA give NULL. */
const char *r_to_text(SEXP text);
const char **r_to_texts(SEXP texts);
const char *r_to_path(SEXP paths, R_xlen_t place);

/* A matrix of numbers from row-major cells of a type that safetensors names, such as "F32". */
SEXP r_matrix(const void *cells, const char *type, size_t rows, size_t columns);

#endif
