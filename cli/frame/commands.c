#include "cli/frame/commands.h"

#define ESF_ENTRY(name) extern const cli_command cli_##name##_command;
#include "registry/commands.h"
#undef ESF_ENTRY

const cli_command *const cli_commands[] = {
#define ESF_ENTRY(name) &cli_##name##_command,
#include "registry/commands.h"
#undef ESF_ENTRY
    NULL};

esf_status cli_command_options(const cli_command *command, esf_options **options) {
    ESF_TRY(esf_options_create(command->network, options));
    if (command->options)
        ESF_TRY(esf_options_add(*options, command->options));
    if (command->more_options)
        ESF_TRY(esf_options_add(*options, command->more_options()));
    return cli_add_shared_options(command->shared, *options);
}
