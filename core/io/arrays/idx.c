/* The header of an IDX file: two zero bytes, a type, the number of axes, and then the length of
 * each in four bytes. Everything is big-endian. */
#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/io/arrays/array.h"

#include <string.h>

enum {
    TYPE_AT = 2,
    AXES_AT = 3,
    SHAPE_AT = 4
};

static bool find_type(uint8_t code, esf_cell_type *type) {
    static const struct {
        uint8_t code;
        esf_cell_type type;
    } types[] = {{0x08, ESF_CELL_U8},  {0x09, ESF_CELL_I8},  {0x0b, ESF_CELL_I16},
                 {0x0c, ESF_CELL_I32}, {0x0d, ESF_CELL_F32}, {0x0e, ESF_CELL_F64}};
    for (size_t i = 0; i < ESF_COUNT_OF(types); i++) {
        *type = types[i].type;
        if (types[i].code == code)
            return true;
    }
    return false;
}

bool esf_is_idx(const esf_source *source) {
    esf_cell_type type;
    return source->window.bytes >= SHAPE_AT && esf_source_starts_with(source, "\0\0", TYPE_AT) &&
           find_type(((const uint8_t *)source->window.data)[TYPE_AT], &type);
}

esf_status esf_read_idx_header(esf_source *source, esf_array_header *header) {
    const uint8_t *start = source->window.data;
    *header = (esf_array_header){.format = "an IDX", .big_endian = true, .axes = start[AXES_AT]};
    header->bytes = SHAPE_AT + header->axes * sizeof(uint32_t);
    find_type(start[TYPE_AT], &header->type);
    ESF_TRY(esf_source_fill(source, header->bytes));
    if (header->axes > ESF_MAX_AXES || source->window.bytes < header->bytes)
        return ESF_FAIL(ESF_ERROR_INPUT, "%s has a damaged or incomplete IDX header", source->name);
    for (size_t axis = 0; axis < header->axes; axis++) {
        uint32_t length;
        memcpy(&length, (char *)source->window.data + SHAPE_AT + axis * sizeof length,
               sizeof length);
        header->shape[axis] = __builtin_bswap32(length);
    }
    return ESF_OK;
}
