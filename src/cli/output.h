/* Saving patterns. Functions that return an int have printed any failure, and return an exit
 * status. */
#ifndef HL_CLI_OUTPUT_H
#define HL_CLI_OUTPUT_H

#include <argp.h>
#include <hashlife.h>

struct output {
    const char *path; /* NULL for none, "-" for standard output. */
    hl_save_options options;
};

/* A child for a command's parser, with -o and --format. Its input is a struct output. */
extern const struct argp output_parser;

bool output_is_standard(const struct output *output);

/* Find out, before a long run, whether the output would be refused. */
int output_check(const struct output *output, hl_engine *engine, const hl_pattern *pattern);

/* Save, and pass on any remark of the writer's. */
int output_save(const struct output *output, hl_engine *engine, hl_pattern *pattern);

/* As output_save(), but a pattern that the format cannot hold is kept beside it as macrocell. */
int output_save_result(const struct output *output, hl_engine *engine, hl_pattern *pattern);

/* Whether two paths, which need not exist yet, lead to one file. */
bool path_is_same(const char *a, const char *b);

/* `path` without its ".gz" and its extension. The caller frees it. */
char *path_stem(const char *path);

#endif
