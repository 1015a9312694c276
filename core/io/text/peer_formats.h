/* The layouts of SOM_PAK's .dat and .cod files, and of ESOM's .lrn and .wts files. Both are known
 * by their first lines, whatever the file is called. */
#ifndef ESF_IO_TEXT_PEER_FORMATS_H
#define ESF_IO_TEXT_PEER_FORMATS_H

#include "core/io/text/layout.h"

/* These leave layout->format NULL if the file is not of their kind. */
esf_status esf_find_som_pak_layout(const esf_head *head, esf_layout *layout);
esf_status esf_find_esom_layout(const esf_head *head, esf_layout *layout);

#endif
