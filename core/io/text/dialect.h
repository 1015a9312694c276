/* Choosing a file's separator and decimal mark. */
#ifndef ESF_IO_TEXT_DIALECT_H
#define ESF_IO_TEXT_DIALECT_H

#include "core/io/text/sample.h"

/* Samples with the separator that makes most sense of the text. The sample's arena is the caller's
 * to free even if this fails. */
esf_status esf_take_best_sample(const esf_head *head, esf_text_sample *best);

/* Judges by the rows from `first` on. */
esf_status esf_choose_spelling(const esf_head *head, const esf_text_sample *sample, size_t first,
                               esf_spelling *spelling);

#endif
