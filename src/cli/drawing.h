/* What render and plot share. */
#ifndef HL_CLI_DRAWING_H
#define HL_CLI_DRAWING_H

#include "cli/progress.h"

#include <argp.h>

/* The value of --theme. */
hl_theme option_theme(struct argp_state *state, const char *text);

/*
 * Between these two, progress is shown, and a signal cancels the library's work instead of ending
 * the program, so that no half-written file stays behind.
 */
void drawing_begin(hl_engine *engine, struct progress *progress);
void drawing_end(hl_engine *engine, struct progress *progress);

#endif
