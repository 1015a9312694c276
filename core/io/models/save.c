#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/numbers.h"
#include "core/base/text_mode.h"
#include "core/base/whole_file.h"
#include "core/io/models/file.h"
#include "core/io/models/scaling_json.h"
#include "core/model/model.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDE_ITEM_BYTES = 8
};

/* Takes over the value. */
static char *dump(json_t *value, esf_arena *arena) {
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    const bool written = memory && esf_json_write_exactly(value, memory);
    const bool closed = memory && fclose(memory) == 0;
    char *kept = written && closed && text ? esf_arena_copy_text(arena, text) : NULL;
    free(text);
    json_decref(value);
    return kept;
}

/* safetensors allows only strings here, so the structured entries are JSON within JSON. */
/* Format 1 knows neither the outlier score nor noise. */
static int format_version(const esf_model *model) {
    return esf_model_outputs(model) & ESF_OUTPUT_OUTLIER
               ? 2
               : esf_scaling_format_version(esf_model_scaling(model));
}

static json_t *metadata_json(const esf_model *model, esf_arena *arena) {
    const esf_scaling *scaling = esf_model_scaling(model);
    const char *const *class_names;
    const size_t classes = esf_model_class_names(model, &class_names);
    const esf_fact *facts;
    const size_t fact_count = esf_model_facts(model, &facts);
    return json_pack("{s:s, s:o, s:s, s:s, s:s, s:s, s:s, s:s, s:s}", "format", ESF_MODEL_FORMAT,
                     "format_version", json_sprintf("%d", format_version(model)), "checksum",
                     ESF_MODEL_BLANK_CHECKSUM, "network", esf_model_network(model), "columns",
                     dump(esf_json_texts(scaling->names, scaling->columns), arena), "scaling",
                     dump(esf_scaling_json(scaling), arena), "class_names",
                     dump(esf_json_texts(class_names, classes), arena), "settings",
                     dump(esf_json_facts(facts, fact_count, ESF_SETTING), arena), "figures",
                     dump(esf_json_facts(facts, fact_count, ESF_FIGURE), arena));
}

static json_t *tensor_json(const esf_tensor *tensor, size_t offset) {
    json_t *shape = json_pack("[I]", (json_int_t)tensor->rows);
    if (tensor->columns != 1 || strcmp(tensor->name, "codes") == 0)
        shape = esf_json_append(shape, json_integer((json_int_t)tensor->columns));
    return json_pack("{s:s, s:o, s:[I, I]}", "dtype", esf_dtype_name(tensor->dtype), "shape", shape,
                     "data_offsets", (json_int_t)offset,
                     (json_int_t)offset + (json_int_t)esf_tensor_bytes(tensor));
}

/* The tensors of wide items come first, which keeps every one aligned. Returns the total. */
static size_t place_tensors(const esf_tensor *tensors, size_t count, size_t *offsets) {
    size_t total = 0;
    for (size_t item_bytes = WIDE_ITEM_BYTES; item_bytes > 0; item_bytes /= 2)
        for (size_t i = 0; i < count; i++)
            if (esf_dtype_bytes(tensors[i].dtype) == item_bytes) {
                offsets[i] = total;
                total += esf_tensor_bytes(&tensors[i]);
            }
    return total;
}

static const esf_tensor *list_tensors(const esf_model *model, esf_arena *arena, size_t *count) {
    const esf_scaling *scaling = esf_model_scaling(model);
    const esf_tensor *own;
    *count = esf_model_tensors(model, &own);
    esf_tensor *all = scaling->tame_low ? ESF_NEW(arena, esf_tensor, *count + 2, 1) : NULL;
    if (!all)
        return own;
    memcpy(all, own, *count * sizeof *all);
    all[(*count)++] =
        (esf_tensor){ESF_TAME_LOW, ESF_FLOAT64, scaling->columns, 1, scaling->tame_low};
    all[(*count)++] =
        (esf_tensor){ESF_TAME_HIGH, ESF_FLOAT64, scaling->columns, 1, scaling->tame_high};
    return all;
}

static esf_status lay_out(const esf_model *model, esf_arena *arena, void **file,
                          size_t *file_bytes) {
    size_t count = 0;
    const esf_tensor *tensors = list_tensors(model, arena, &count);
    size_t *offsets = ESF_NEW(arena, size_t, count, 1);
    ESF_TRY(esf_arena_status(arena));
    const size_t data_bytes = place_tensors(tensors, count, offsets);
    json_t *entries = json_pack("{s:o}", "__metadata__", metadata_json(model, arena));
    for (size_t i = 0; i < count; i++)
        entries = esf_json_set(entries, tensors[i].name, tensor_json(&tensors[i], offsets[i]));
    const char *header = dump(entries, arena);
    if (!header)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory, or a name in the model is not UTF-8");
    const size_t length = strlen(header);
    const uint64_t header_bytes = esf_round_up(length, WIDE_ITEM_BYTES);
    if (header_bytes > ESF_MODEL_MAX_HEADER_BYTES)
        return ESF_FAIL(ESF_ERROR_LIMIT, "the model's header needs %zu bytes; the limit is %d",
                        length, ESF_MODEL_MAX_HEADER_BYTES);

    const size_t data_start = ESF_MODEL_PREFIX_BYTES + header_bytes, size = data_start + data_bytes;
    char *bytes = malloc(size);
    if (!bytes) {
        esf_set_memory_error((double)size);
        return ESF_ERROR_MEMORY;
    }
    memcpy(bytes, &header_bytes, ESF_MODEL_PREFIX_BYTES);
    memset(mempcpy(bytes + ESF_MODEL_PREFIX_BYTES, header, length), ' ', header_bytes - length);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + data_start + offsets[i], tensors[i].values, esf_tensor_bytes(&tensors[i]));
    esf_model_file_seal(bytes, size);
    *file = bytes;
    *file_bytes = size;
    return ESF_OK;
}

esf_status esf_model_to_bytes(const esf_model *model, void **bytes, size_t *size) {
    ESF_REQUIRE(model, bytes, size);
    const esf_text_mode host_mode = esf_text_mode_enter();
    esf_arena arena = {0};
    *bytes = NULL;
    const esf_status status = lay_out(model, &arena, bytes, size);
    esf_arena_free(&arena);
    esf_text_mode_leave(&host_mode);
    return status;
}

esf_status esf_model_write(const esf_model *model, FILE *stream) {
    ESF_REQUIRE(stream);
    void *bytes = NULL;
    size_t size = 0;
    ESF_TRY(esf_model_to_bytes(model, &bytes, &size));
    fwrite(bytes, 1, size, stream);
    const esf_status status = esf_stream_status(stream);
    free(bytes);
    return status;
}

static esf_status model_writer(const void *model, FILE *stream) {
    return esf_model_write(model, stream);
}

esf_status esf_model_save(const esf_model *model, const char *path) {
    ESF_REQUIRE(model, path);
    return esf_write_whole_file(path, model_writer, model);
}
