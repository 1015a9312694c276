#include "values.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

SEXP r_find(SEXP list, const char *name) {
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return R_NilValue;
}

SEXP r_new_list(size_t count) {
    SEXP list = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
    Rf_setAttrib(list, R_NamesSymbol, PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count)));
    UNPROTECT(2);
    return list;
}

SEXP r_put(SEXP list, size_t place, const char *name, SEXP item) {
    SET_VECTOR_ELT(list, (R_xlen_t)place, item);
    SEXP names = PROTECT(Rf_getAttrib(list, R_NamesSymbol));
    SET_STRING_ELT(names, (R_xlen_t)place, r_char(name));
    UNPROTECT(1);
    return item;
}

SEXP r_char(const char *text) {
    return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING;
}

SEXP r_text(const char *text) {
    return r_texts(&text, 1);
}

SEXP r_texts(const char *const *texts, size_t count) {
    SEXP vector = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
    for (size_t i = 0; i < count; i++)
        SET_STRING_ELT(vector, (R_xlen_t)i, r_char(texts[i]));
    UNPROTECT(1);
    return vector;
}

const char *r_to_text(SEXP text) {
    return Rf_xlength(text) > 0 ? r_to_texts(text)[0] : NULL;
}

const char **r_to_texts(SEXP texts) {
    if (Rf_isNull(texts))
        return NULL;
    const char **found = (const char **)R_alloc((size_t)Rf_xlength(texts), sizeof *found);
    for (R_xlen_t i = 0; i < Rf_xlength(texts); i++)
        found[i] =
            STRING_ELT(texts, i) == NA_STRING ? NULL : Rf_translateCharUTF8(STRING_ELT(texts, i));
    return found;
}

const char *r_to_path(SEXP paths, R_xlen_t place) {
    return Rf_translateChar(STRING_ELT(paths, place));
}

SEXP r_matrix(const void *cells, const char *type, size_t rows, size_t columns) {
    if (rows > INT_MAX || columns > INT_MAX)
        Rf_error("R cannot hold a matrix of %zu rows and %zu columns", rows, columns);
    SEXP matrix = Rf_allocMatrix(REALSXP, (int)rows, (int)columns);
    double *numbers = REAL(matrix);
    const bool real = type[0] == 'F', wide = type[1] == '6';
    for (size_t row = 0, at = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++, at++) {
            const double cell =
                real   ? wide ? ((const double *)cells)[at] : ((const float *)cells)[at]
                  : wide ? (double)((const int64_t *)cells)[at]
                       : ((const int32_t *)cells)[at];
            numbers[column * rows + row] = isnan(cell) ? NA_REAL : cell;
        }
    }
    return matrix;
}
