/* Drawing the simulator's state. Nothing here changes it. */
#ifndef ESF_CLI_SIM_VIEWS_H
#define ESF_CLI_SIM_VIEWS_H

#include "cli/sim/paint.h"
#include "cli/sim/training.h"

/* The whole screen, at its present size. The canvas is scratch. */
void sim_draw(const sim_state *sim, const sim_look *look, sim_canvas *canvas);

/* The disc, on a cleared canvas that is twice as many cells wide as high. */
void sim_draw_disc(const sim_state *sim, sim_canvas *canvas);

/* The panel beside it: during training, and otherwise. */
void sim_draw_training_panel(const sim_state *sim, sim_pen *pen, sim_canvas *canvas);
void sim_draw_panel(const sim_state *sim, sim_pen *pen);

#endif
