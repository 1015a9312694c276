#include "core/base/arena.h"
#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text_mode.h"
#include "core/io/models/file.h"
#include "core/io/models/scaling_json.h"
#include "core/model/model.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define METADATA "__metadata__"

typedef struct {
    esf_arena arena;
    json_t *header, *columns, *scaling, *class_names, *settings, *figures;
    const char *data;
    size_t data_bytes, unclaimed_bytes;
} model_file;

/* jansson fails alike for a wrong shape and for a lack of memory. Parsing has cleared errno. */
static esf_status damaged(const char *part) {
    if (errno == ENOMEM)
        return ESF_FAIL(ESF_ERROR_MEMORY, "out of memory");
    return ESF_FAIL(ESF_ERROR_INPUT, "the model is damaged: cannot read its %s", part);
}

static esf_status not_a_model(void) {
    return ESF_FAIL(ESF_ERROR_INPUT, "not an Esfera model");
}

/* Empty if the entry is absent. */
static const char *metadata(const model_file *file, const char *key) {
    const char *text =
        json_string_value(json_object_get(json_object_get(file->header, METADATA), key));
    return text ? text : "";
}

static esf_status parse(const char *text, size_t length, const char *part, json_t **value) {
    ESF_TRY(esf_json_parse(text, length, value, NULL));
    return *value ? ESF_OK : damaged(part);
}

static esf_status parse_entry(const model_file *file, const char *key, json_type type,
                              json_t **value) {
    const char *text = metadata(file, key);
    ESF_TRY(parse(text, strlen(text), key, value));
    return json_typeof(*value) == type ? ESF_OK : damaged(key);
}

static esf_status read_header(model_file *file, const char *bytes, size_t size) {
    if (size <= ESF_MODEL_PREFIX_BYTES || bytes[ESF_MODEL_PREFIX_BYTES] != '{')
        return not_a_model();
    uint64_t header_bytes;
    memcpy(&header_bytes, bytes, ESF_MODEL_PREFIX_BYTES);
    if (header_bytes > ESF_MODEL_MAX_HEADER_BYTES)
        return not_a_model();
    if (header_bytes > size - ESF_MODEL_PREFIX_BYTES)
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "the model is truncated: its header claims %" PRIu64 " bytes of only %zu",
                        header_bytes, size);
    file->data = bytes + ESF_MODEL_PREFIX_BYTES + header_bytes;
    file->data_bytes = file->unclaimed_bytes = size - ESF_MODEL_PREFIX_BYTES - header_bytes;
    return parse(bytes + ESF_MODEL_PREFIX_BYTES, header_bytes, "header", &file->header);
}

/* This comes before the checksum, which a newer format may define otherwise. */
static esf_status check_format(const model_file *file) {
    if (strcmp(metadata(file, "format"), ESF_MODEL_FORMAT) != 0)
        return not_a_model();
    const long version = strtol(metadata(file, "format_version"), NULL, 10);
    if (version > ESF_MODEL_FORMAT_VERSION)
        return ESF_FAIL(ESF_ERROR_UNSUPPORTED,
                        "the model has format version %ld, which needs a newer Esfera: %s reads up "
                        "to version %d",
                        version, esf_version(), ESF_MODEL_FORMAT_VERSION);
    return version > 0 ? ESF_OK : damaged("format version");
}

static esf_status read_facts(json_t *facts, esf_fact_group group, esf_model *model) {
    const char *name;
    json_t *value;
    json_object_foreach(facts, name, value) {
        if (json_is_string(value))
            esf_model_set_text(model, group, name, json_string_value(value));
        else if (json_is_number(value))
            esf_model_set_number(model, group, name, json_number_value(value));
        else
            return damaged("settings and figures");
    }
    return ESF_OK;
}

/* Its values may lie at any alignment. */
static esf_status read_tensor(model_file *file, const char *name, json_t *entry,
                              esf_tensor *tensor) {
    const char *type_name = json_string_value(json_object_get(entry, "dtype"));
    json_t *shape = json_object_get(entry, "shape");
    json_int_t begin, end, rows, columns = 1;
    if (!type_name ||
        json_unpack(json_object_get(entry, "data_offsets"), "[I, I!]", &begin, &end) != 0 ||
        json_unpack(shape, json_array_size(shape) == 1 ? "[I]" : "[I, I!]", &rows, &columns) != 0)
        return damaged("tensors");
    esf_dtype dtype = ESF_FLOAT32;
    while (esf_dtype_name(dtype) && strcmp(esf_dtype_name(dtype), type_name) != 0)
        dtype++;
    size_t bytes;
    /* Counting the bytes keeps tensors that overlap from needing more memory than the file. */
    if (!esf_dtype_name(dtype) || rows < 0 || columns < 0 || begin < 0 || end < begin ||
        (size_t)end > file->data_bytes || __builtin_mul_overflow(rows, columns, &bytes) ||
        __builtin_mul_overflow(bytes, esf_dtype_bytes(dtype), &bytes) ||
        bytes != (size_t)(end - begin) || bytes > file->unclaimed_bytes)
        return damaged("tensors");
    file->unclaimed_bytes -= bytes;
    *tensor = (esf_tensor){name, dtype, (size_t)rows, (size_t)columns, file->data + begin};
    return ESF_OK;
}

/* Takes the tensor out of the header, since it is not the network's. */
static esf_status take_tame_ends(model_file *file, const char *name, size_t columns,
                                 const double **ends) {
    esf_tensor tensor = {0};
    ESF_TRY(read_tensor(file, name, json_object_get(file->header, name), &tensor));
    if (tensor.dtype != ESF_FLOAT64 || tensor.rows != columns || tensor.columns != 1)
        return damaged("scaling");
    *ends = esf_arena_copy(&file->arena, tensor.values, columns, sizeof **ends);
    for (size_t j = 0; *ends && j < columns; j++)
        if (!isfinite((*ends)[j]))
            return damaged("scaling");
    json_object_del(file->header, name);
    return esf_arena_status(&file->arena);
}

static esf_status read_scaling(model_file *file, esf_scaling *scaling) {
    ESF_TRY(parse_entry(file, "columns", JSON_ARRAY, &file->columns));
    ESF_TRY(parse_entry(file, "scaling", JSON_OBJECT, &file->scaling));
    if (!esf_scaling_from_json(file->columns, file->scaling, &file->arena, scaling))
        return file->arena.failed ? ESF_ERROR_MEMORY : damaged("scaling");
    if (!json_object_get(file->header, ESF_TAME_LOW))
        return ESF_OK;
    ESF_TRY(take_tame_ends(file, ESF_TAME_LOW, scaling->columns, &scaling->tame_low));
    return take_tame_ends(file, ESF_TAME_HIGH, scaling->columns, &scaling->tame_high);
}

static esf_status read_contents(model_file *file, esf_model *model) {
    ESF_TRY(parse_entry(file, "class_names", JSON_ARRAY, &file->class_names));
    const char *const *class_names = esf_texts_from_json(file->class_names, &file->arena);
    if (!class_names)
        return file->arena.failed ? ESF_ERROR_MEMORY : damaged("names");
    esf_model_set_class_names(model, class_names, json_array_size(file->class_names));
    ESF_TRY(parse_entry(file, "settings", JSON_OBJECT, &file->settings));
    ESF_TRY(read_facts(file->settings, ESF_SETTING, model));
    ESF_TRY(parse_entry(file, "figures", JSON_OBJECT, &file->figures));
    ESF_TRY(read_facts(file->figures, ESF_FIGURE, model));
    const char *name;
    json_t *entry;
    json_object_foreach(file->header, name, entry) {
        if (strcmp(name, METADATA) == 0)
            continue;
        esf_tensor tensor = {0};
        ESF_TRY(read_tensor(file, name, entry, &tensor));
        esf_model_set_tensor(model, name, tensor.dtype, tensor.rows, tensor.columns, tensor.values);
    }
    return ESF_OK;
}

static esf_status read_model(model_file *file, const char *bytes, size_t size, esf_model **model) {
    ESF_TRY(read_header(file, bytes, size));
    ESF_TRY(check_format(file));
    if (!esf_model_file_is_intact(bytes, size))
        return ESF_FAIL(ESF_ERROR_INPUT,
                        "the model is truncated or altered: its checksum is wrong");
    esf_scaling scaling = {0};
    ESF_TRY(read_scaling(file, &scaling));
    esf_model *loaded = NULL;
    ESF_TRY(esf_model_create(metadata(file, "network"), &scaling, &loaded));
    const esf_status status = read_contents(file, loaded);
    if (status == ESF_OK)
        return esf_model_finish(loaded, model);
    esf_model_free(loaded);
    return status;
}

esf_status esf_model_from_bytes(const void *bytes, size_t size, esf_model **model) {
    ESF_REQUIRE(model, bytes || size == 0);
    const esf_text_mode host_mode = esf_text_mode_enter();
    model_file file = {0};
    *model = NULL;
    const esf_status status = read_model(&file, bytes, size, model);
    json_decref(file.header);
    json_decref(file.columns);
    json_decref(file.scaling);
    json_decref(file.class_names);
    json_decref(file.settings);
    json_decref(file.figures);
    esf_arena_free(&file.arena);
    esf_text_mode_leave(&host_mode);
    return status;
}

static esf_status load_open_file(int descriptor, esf_model **model) {
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return ESF_FAIL(ESF_ERROR_IO, "%s", strerror(errno));
    if (S_ISDIR(file.st_mode))
        return ESF_FAIL(ESF_ERROR_IO,
                        "this is a folder; a run's model is the model.safetensors in it");
    if (!S_ISREG(file.st_mode))
        return ESF_FAIL(ESF_ERROR_IO, "a model must be a regular file");
    const size_t size = (size_t)file.st_size;
    if (size == 0)
        return not_a_model();
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return ESF_FAIL(ESF_ERROR_IO, "%s", strerror(errno));
    const esf_status status = esf_model_from_bytes(bytes, size, model);
    munmap(bytes, size);
    return status;
}

esf_status esf_model_load(const char *path, esf_model **model) {
    ESF_REQUIRE(path, model);
    *model = NULL;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const esf_status status = load_open_file(descriptor, model);
    if (descriptor >= 0)
        close(descriptor);
    return status == ESF_OK ? ESF_OK : ESF_FAIL(status, "%s: %s", path, esf_last_error());
}
