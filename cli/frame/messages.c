#include "cli/frame/messages.h"

#include "cli/frame/progress.h"
#include "cli/frame/shared_options.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    LINE_BYTES = 8192
};

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments) {
    char line[LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    for (char *letter = line; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    cli_clear_progress();
    fprintf(stream, "%s%s\n", prefix, line);
}

void cli_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stdout, "", format, arguments);
    va_end(arguments);
}

void cli_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!cli_shared.quiet)
        print_line(stderr, "", format, arguments);
    va_end(arguments);
}

void cli_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "esfera: ", format, arguments);
    va_end(arguments);
}
