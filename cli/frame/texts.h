/* Text and lists of it, kept in an arena. Once that has failed, new text is empty and lists stop
 * growing. */
#ifndef ESF_CLI_TEXTS_H
#define ESF_CLI_TEXTS_H

#include "core/base/arena.h"

typedef struct cli_texts {
    size_t length;
    const char **items;
} cli_texts;

/* The text is not copied. */
void cli_append(esf_arena *arena, cli_texts *list, const char *text);
bool cli_contains(const cli_texts *list, const char *text);

const char *cli_format(esf_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
const char *cli_join(esf_arena *arena, const char *const *texts, size_t count,
                     const char *separator) __attribute__((returns_nonnull));

/* For people: "a, b, c", and of a long list only the start, with how many more there are. */
const char *cli_list(esf_arena *arena, const char *const *texts, size_t count);

/* "1 row", "2 rows" */
const char *cli_amount(esf_arena *arena, size_t count, const char *noun);

#endif
