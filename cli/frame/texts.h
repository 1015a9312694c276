/* The command's names for core/base/texts.h. */
#ifndef ESF_CLI_TEXTS_H
#define ESF_CLI_TEXTS_H

#include "core/base/texts.h"

#define cli_texts esf_texts
#define cli_append esf_append
#define cli_contains esf_contains
#define cli_format esf_format
#define cli_join esf_join
#define cli_list esf_list
#define cli_amount esf_amount

#endif
