/* One line on standard error that shows how a run is going, if that is a terminal. */
#ifndef HL_CLI_PROGRESS_H
#define HL_CLI_PROGRESS_H

#include <hashlife.h>

struct progress {
    bool enabled;
    bool visible;
    double start_time;
    double next_draw_time;
    /* A long double reaches past the largest count. */
    long double first_generation;
};

void progress_init(struct progress *progress, const char *generation);

/* Draw the line, unless the run is under a second old or the line is still fresh. */
void progress_show(struct progress *progress, const hl_progress *now);

/* Call before anything else is written to the terminal. */
void progress_hide(struct progress *progress);

#endif
