#include "cli/frame/classic_options.h"

#include "core/base/error.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_BYTES = 32
};

static const char PRESET[] = "preset";
static const char *const PRESET_NAMES[] = {
    [ESF_SMALL_CLASSES] = "small", [ESF_LARGE_CLASSES] = "large", NULL};

static esf_classic_preset preset;
static esf_classic_parameters typed;
static char names[ESF_PARAMETER_COUNT][NAME_BYTES];

static cli_option option_of(esf_parameter_id id) {
    const esf_parameter *parameter = &esf_parameters[id];
    snprintf(names[id], sizeof names[id], "%s", parameter->name);
    for (char *underscore; (underscore = strchr(names[id], '_'));)
        *underscore = '-';
    void *value = (char *)&typed + parameter->offset;
    return (cli_option){names[id],
                        parameter->whole ? "N" : "X",
                        parameter->meaning,
                        .count = parameter->whole ? value : NULL,
                        .real = parameter->whole ? NULL : value,
                        .least = parameter->least,
                        .most = parameter->most};
}

void cli_append_classic_options(cli_option *options) {
    preset = ESF_SMALL_CLASSES;
    typed = esf_classic_preset_parameters(preset);
    while (options->name && options->name != PRESET) /* it may have run before */
        options++;
    *options++ =
        (cli_option){PRESET, NULL, "Classic mode's step and reducer, by the size of classes",
                     .choice = &preset, .choices = PRESET_NAMES};
    for (esf_parameter_id id = 0; id < ESF_PARAMETER_COUNT; id++)
        *options++ = option_of(id);
}

const char *cli_classic_option_given(const cli_arguments *arguments) {
    for (esf_parameter_id id = 0; id < ESF_PARAMETER_COUNT; id++)
        if (cli_given(arguments, names[id]))
            return names[id];
    return cli_given(arguments, PRESET) ? PRESET : NULL;
}

esf_status cli_apply_classic_options(const cli_arguments *arguments,
                                     esf_classic_parameters *parameters) {
    if (cli_given(arguments, PRESET)) {
        const esf_classic_parameters chosen = esf_classic_preset_parameters(preset);
        parameters->step = chosen.step;
        parameters->reducer = chosen.reducer;
    }
    for (esf_parameter_id id = 0; id < ESF_PARAMETER_COUNT; id++)
        if (cli_given(arguments, names[id]))
            ESF_TRY(esf_parameter_set(parameters, id, esf_parameter_get(&typed, id)));
    return ESF_OK;
}
