#include "core/run/notes.h"

#include "core/base/numbers.h"

#include <string.h>

const char *esf_note_kind_name(esf_note_kind kind) {
    static const char *const names[] = {"remark", "omission", "warning"};
    return (size_t)kind < ESF_COUNT_OF(names) ? names[kind] : "unknown";
}

void esf_note(const esf_listener *listener, esf_note_kind kind, const char *format, ...) {
    if (!listener->hear)
        return;
    esf_arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = esf_arena_vformat(&arena, format, arguments);
    va_end(arguments);
    if (text)
        listener->hear(listener->user, kind, text);
    esf_arena_free(&arena);
}

esf_status esf_end_notes(esf_arena *arena) {
    const esf_status status = esf_arena_status(arena);
    esf_arena_free(arena);
    return status;
}

const char *esf_known_name(esf_known_column known) {
    const char *own = esf_table_column_name(known.table, known.index);
    return known.name                                                      ? known.name
           : esf_table_columns(known.table) == 1 && strcmp(own, "x1") == 0 ? "y"
                                                                           : own;
}

const char *esf_name_within(const esf_run *run, esf_known_column known) {
    return known.table == run->table ? esf_table_column_name(known.table, known.index) : NULL;
}
