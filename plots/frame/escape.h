/* Writing a user's text so that it stays text. Control characters become spaces, and bytes that are
 * not UTF-8 become U+FFFD. */
#ifndef ESF_PLOTS_FRAME_ESCAPE_H
#define ESF_PLOTS_FRAME_ESCAPE_H

#include <stdio.h>

/* Fit for an element's content or a quoted attribute. */
void plot_write_html(FILE *stream, const char *text);

/* A gnuplot string constant of at most so many characters. Longer text loses its middle, since
 * names often differ only at their ends. */
void plot_write_gnuplot_string(FILE *stream, const char *text, size_t most_characters);

#endif
