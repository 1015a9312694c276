/* The header of a .npy file: a magic string, a version, a length, and a Python dictionary such as
 * {'descr': '<f4', 'fortran_order': False, 'shape': (150, 4), } */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/arrays/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define SPACE " \t\r\n"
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
    return colon ? colon + 1 + strspn(colon + 1, SPACE) : "";
}

static esf_status parse_type(const esf_source *source, const char *value,
                             esf_array_header *header) {
    /* All that numpy.dtype takes for these types, on a 64-bit system. */
    static const char *const spellings[] = {
        [ESF_CELL_F64] = " f8 d float64 double float float_ ",
        [ESF_CELL_F32] = " f4 f float32 single ",
        [ESF_CELL_F16] = " f2 e float16 half ",
        [ESF_CELL_LONG_DOUBLE] = " f16 g float128 longdouble ",
        [ESF_CELL_U8] = " u1 B uint8 ubyte b1 ? bool bool_ ",
        [ESF_CELL_U16] = " u2 H uint16 ushort ",
        [ESF_CELL_U32] = " u4 I uint32 uintc ",
        [ESF_CELL_U64] = " u8 L Q P N uint64 uint uintp ulong ulonglong ",
        [ESF_CELL_I8] = " i1 b int8 byte ",
        [ESF_CELL_I16] = " i2 h int16 short ",
        [ESF_CELL_I32] = " i4 i int32 intc ",
        [ESF_CELL_I64] = " i8 l q p n int64 int int_ intp long longlong "};
    value += value[0] == 'u'; /* Python 2's mark of text */
    if (value[0] != '\'' && value[0] != '"' && value[0] != '[')
        return damaged(source);
    const char *code = value + 1 + strspn(value + 1, "<>|=");
    char word[sizeof " longdouble "];
    const size_t length = strcspn(code, "'\"");
    header->big_endian = value[1] == '>';
    if (value[0] != '[' && length <= sizeof word - sizeof "  ") {
        snprintf(word, sizeof word, " %.*s ", (int)length, code);
        for (header->type = 0; header->type < ESF_COUNT_OF(spellings); header->type++)
            if (strstr(spellings[header->type], word))
                return ESF_OK;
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
    value += strspn(value, SPACE);
    while (*value >= '0' && *value <= '9' && header->axes < ESF_MAX_AXES) {
        char *end = NULL;
        header->shape[header->axes++] = strtoull(value, &end, 10);
        value = end + strspn(end, "L" SPACE); /* Python 2 wrote 150L */
        if (*value != ',')
            break;
        value += 1 + strspn(value + 1, SPACE);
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
