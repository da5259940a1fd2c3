/* Failing each of the library's own allocations in turn. */
#ifndef HL_TESTS_API_FAULTS_H
#define HL_TESTS_API_FAULTS_H

#include <hashlife.h>

/* What a job holds, which the harness releases. */
struct work {
    hl_engine *engine;
    hl_pattern *first, *second;
    hl_analysis *analysis;
    hl_plot *plot;
    char *text;
    char folder[64], path[80];
};

/* The path of the one file that a job may write. */
const char *work_file(struct work *work, const char *name);

/* Its outcome is the cells of `first`, and the bytes of `text` and of the file. */
typedef hl_status job_fn(struct work *work);

/*
 * Each failure must give the right outcome or HL_ERR_MEMORY, leak nothing, leave no stray or
 * partial file, and leave the engine able to do the job.
 */
void fail_each(job_fn *job);

#endif
