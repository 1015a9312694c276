/* The layout of delimited text: where its body starts, and what its columns are called. */
#ifndef ESF_IO_TEXT_DELIMITED_H
#define ESF_IO_TEXT_DELIMITED_H

#include "core/io/text/layout.h"

esf_status esf_find_delimited_layout(const esf_head *head, esf_layout *layout);

#endif
