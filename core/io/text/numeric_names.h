/* Telling a header of numbers from a first row: pandas' 0, 1, 2..., years, wavelengths. */
#ifndef ESF_IO_TEXT_NUMERIC_NAMES_H
#define ESF_IO_TEXT_NUMERIC_NAMES_H

#include "core/io/text/survey.h"

esf_naming esf_judge_numbers_as_names(const esf_survey *s, size_t index);

#endif
