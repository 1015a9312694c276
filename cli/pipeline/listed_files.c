#include "cli/pipeline/listed_files.h"

#include "core/base/error.h"
#include "core/base/json.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_SUMMARY_BYTES = 100000000 /* as for a model's header, which names the same columns */
};

esf_status cli_listed_files(const char *path, esf_arena *arena, esf_texts *files) {
    struct stat file;
    if (lstat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return esf_arena_status(arena);
    const size_t size = (size_t)file.st_size;
    char *text = size <= MOST_SUMMARY_BYTES ? ESF_NEW(arena, char, size, 1) : NULL;
    const int descriptor = text ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return esf_arena_status(arena);
    const bool whole = read(descriptor, text, size) == file.st_size;
    close(descriptor);
    json_t *summary;
    ESF_TRY(esf_json_parse(text, whole ? size : 0, &summary, NULL));
    const char *program = json_string_value(json_object_get(summary, "program"));
    const json_t *names = json_object_get(summary, "files");
    for (size_t i = 0; program && strcmp(program, CLI_PROGRAM) == 0 && i < json_array_size(names);
         i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && name[0] != '.' && !strchr(name, '/'))
            esf_append(arena, files, esf_format(arena, "%s", name));
    }
    json_decref(summary);
    return esf_arena_status(arena);
}
