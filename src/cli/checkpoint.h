/*
 * A checkpoint is a macrocell file with one extra comment, its mark: a hash of the cells, rule and
 * generation that the run began from. Any run from that state passes through the checkpoint's.
 *
 * Functions that return an int have printed any failure, and return an exit status.
 */
#ifndef HL_CLI_CHECKPOINT_H
#define HL_CLI_CHECKPOINT_H

#include "cli/itinerary.h"

#include <time.h>

/* Set the first two members, and zero the rest. */
struct checkpoint {
    const char *path; /* NULL for none, which makes every function below do nothing. */
    double interval_seconds;

    char *mark;
    char *saved_generation;
    double due_time;
    struct timespec file_time; /* When the file was last changed, as far as this run knows. */
};

/*
 * Get ready to save a run that begins from `*pattern`. If the file holds a state on its way,
 * replace `*pattern` with that and move the itinerary there.
 */
int checkpoint_resume(struct checkpoint *checkpoint, hl_engine *engine, hl_pattern **pattern,
                      struct itinerary *itinerary);

bool checkpoint_is_due(const struct checkpoint *checkpoint, const char *generation);

/* Leaves alone a later state, or another pattern, that a second run has put in the file. */
int checkpoint_save(struct checkpoint *checkpoint, hl_engine *engine, hl_pattern *pattern);

void checkpoint_free(struct checkpoint *checkpoint);

#endif
