/* The header of a .npy file: a magic string, a version, a length, and a Python dictionary such as
 * {'descr': '<f4', 'fortran_order': False, 'shape': (150, 4), } */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/arrays/array.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum {
    VERSION_AT = sizeof MAGIC - 1,
    LENGTH_AT = VERSION_AT + 2,
    NEWEST_VERSION = 3,
    LONGEST_DICTIONARY = 10000 /* NumPy's own limit */
};

bool esf_is_npy(const esf_source *source) {
    return esf_source_starts_with(source, MAGIC, VERSION_AT);
}

static esf_status damaged(const esf_source *source) {
    return ESF_FAIL(ESF_ERROR_INPUT, "%s has a damaged or incomplete .npy header", source->name);
}

/* The text after a key's colon, or "" if the key is absent. */
static const char *value_of(const char *dictionary, const char *key) {
    const char *at = strstr(dictionary, key);
    const char *colon = at ? strchr(at, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

static esf_status parse_type(const esf_source *source, const char *value,
                             esf_array_header *header) {
    static const struct {
        const char *code;
        esf_cell_type type;
    } types[] = {{"f8", ESF_CELL_F64},         {"f4", ESF_CELL_F32}, {"f2", ESF_CELL_F16},
                 {"u1", ESF_CELL_U8},          {"u2", ESF_CELL_U16}, {"u4", ESF_CELL_U32},
                 {"u8", ESF_CELL_U64},         {"i1", ESF_CELL_I8},  {"i2", ESF_CELL_I16},
                 {"i4", ESF_CELL_I32},         {"i8", ESF_CELL_I64}, {"b1", ESF_CELL_U8},
                 {"f16", ESF_CELL_LONG_DOUBLE}};
    if (value[0] != '\'' && value[0] != '"' && value[0] != '[')
        return damaged(source);
    const char *code = value + 1 + strspn(value + 1, "<>|=");
    const size_t length = strcspn(code, "'\"");
    header->big_endian = value[1] == '>';
    for (size_t i = 0; i < ESF_COUNT_OF(types); i++) {
        if (strlen(types[i].code) == length && memcmp(code, types[i].code, length) == 0) {
            header->type = types[i].type;
            return ESF_OK;
        }
    }
    const char *held = value[0] == '['                    ? "records with named fields"
                       : code[0] == 'c'                   ? "complex numbers"
                       : code[0] == 'O'                   ? "Python objects"
                       : code[0] == 'U' || code[0] == 'S' ? "strings"
                       : code[0] == 'M' || code[0] == 'm' ? "dates or durations"
                                                          : "an unknown type";
    return ESF_FAIL(ESF_ERROR_INPUT, "%s holds %s; save an array of real numbers, or a CSV file",
                    source->name, held);
}

static bool parse_shape(const char *value, esf_array_header *header) {
    if (*value++ != '(')
        return false;
    while (*value >= '0' && *value <= '9' && header->axes < ESF_MAX_AXES) {
        char *end = NULL;
        header->shape[header->axes++] = strtoull(value, &end, 10);
        value = end + strspn(end, "L, "); /* Python 2 wrote 150L */
    }
    return *value == ')';
}

esf_status esf_read_npy_header(esf_source *source, esf_array_header *header) {
    if (source->window.bytes < ESF_MAGIC_BYTES)
        return damaged(source);
    const uint8_t *start = source->window.data;
    const unsigned version = start[VERSION_AT];
    if (version < 1 || version > NEWEST_VERSION)
        return ESF_FAIL(ESF_ERROR_UNSUPPORTED, "%s is .npy version %u; only 1 to %d are known",
                        source->name, version, NEWEST_VERSION);
    const size_t length_bytes = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    size_t length = 0;
    memcpy(&length, start + LENGTH_AT, length_bytes);
    *header = (esf_array_header){.format = "a NumPy", .bytes = LENGTH_AT + length_bytes + length};
    if (length > LONGEST_DICTIONARY)
        return damaged(source);
    ESF_TRY(esf_source_fill(source, header->bytes));
    if (source->window.bytes < header->bytes)
        return damaged(source);
    char dictionary[LONGEST_DICTIONARY + 1] = {0};
    memcpy(dictionary, (char *)source->window.data + LENGTH_AT + length_bytes, length);
    ESF_TRY(parse_type(source, value_of(dictionary, "descr"), header));
    const char *order = value_of(dictionary, "fortran_order");
    header->fortran_order = order[0] == 'T';
    if ((order[0] != 'T' && order[0] != 'F') || !parse_shape(value_of(dictionary, "shape"), header))
        return damaged(source);
    return ESF_OK;
}
