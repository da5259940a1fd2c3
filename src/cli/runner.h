/* Taking a pattern along its itinerary: reporting, showing progress, pausing for checkpoints. */
#ifndef HL_CLI_RUNNER_H
#define HL_CLI_RUNNER_H

#include "cli/checkpoint.h"
#include "cli/itinerary.h"
#include "cli/output.h"
#include "cli/report.h"

struct run {
    hl_engine *engine;
    hl_pattern *pattern;
    struct itinerary itinerary;
    struct checkpoint checkpoint;
    struct report report;
    struct output output;
};

/* Run to the end, or until something stops it, and save the state reached. Returns the exit status.
 */
int run_and_save(struct run *run);

#endif
