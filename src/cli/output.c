#include "cli/output.h"

#include "cli/allocator.h"
#include "cli/messages.h"
#include "cli/text.h"

#include <string.h>
#include <unistd.h>

enum {
    OPTION_FORMAT = 0x1100
};

static const struct argp_option options[] = {
    {0, 0, 0, 0, "Saving:", 5},
    {"output", 'o', "FILE", 0,
     "Save as .rle, .mc, .cells or .lif, each with an optional .gz. "
     "- is standard output",
     0},
    {"format", OPTION_FORMAT, "FORMAT", 0, "rle, mc, cells or life106, whatever the extension", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct output *output = state->input;
    switch (key) {
    case 'o':
        output->path = argument;
        return 0;
    case OPTION_FORMAT:
        output->options.format = argument;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp output_parser = {.options = options, .parser = parse_option};

bool output_is_standard(const struct output *output)
{
    return output->path && strcmp(output->path, "-") == 0;
}

int output_check(const struct output *output, hl_engine *engine, const hl_pattern *pattern)
{
    if (!output->path)
        return EXIT_SUCCESS;
    return checked(engine, hl_pattern_check_save(pattern, output->path, &output->options));
}

static hl_status save(const struct output *output, hl_engine *engine, hl_pattern *pattern)
{
    if (!output->path)
        return HL_OK;
    hl_status status = hl_pattern_save(pattern, output->path, &output->options);
    if (*hl_engine_message(engine))
        complain("%s", hl_engine_message(engine));
    return status;
}

int output_save(const struct output *output, hl_engine *engine, hl_pattern *pattern)
{
    return exit_status_of(save(output, engine, pattern));
}

static char *resolve(const char *path)
{
    char *whole = realpath(path, NULL);
    if (whole)
        return whole;
    const char *name = basename(path);
    char *folder = format_text("%.*s.", (int)(name - path), path);
    char *real_folder = realpath(folder, NULL);
    whole = format_text("%s/%s", real_folder ? real_folder : folder, name);
    free(real_folder);
    free(folder);
    return whole;
}

bool path_is_same(const char *a, const char *b)
{
    char *first = resolve(a);
    char *second = resolve(b);
    bool is_same = strcmp(first, second) == 0;
    free(first);
    free(second);
    return is_same;
}

char *path_stem(const char *path)
{
    size_t length = strlen(path) - (text_ends_with(path, ".gz") ? strlen(".gz") : 0);
    char *stem = allocated(strndup(path, length));
    char *name = basename(stem);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return stem;
}

/* The user did not name this file, so it must not replace one. */
static char *unused_macrocell_path(const struct output *output)
{
    char *stem = path_stem(output_is_standard(output) ? "result" : output->path);
    char *path = format_text("%s.mc.gz", stem);
    for (unsigned number = 2; access(path, F_OK) == 0; number++) {
        free(path);
        path = format_text("%s-%u.mc.gz", stem, number);
    }
    free(stem);
    return path;
}

int output_save_result(const struct output *output, hl_engine *engine, hl_pattern *pattern)
{
    hl_status status = save(output, engine, pattern);
    if (status != HL_ERR_TOO_LARGE && status != HL_ERR_UNSUPPORTED)
        return status == HL_OK ? EXIT_SUCCESS : EXIT_FAILURE;

    char *path = unused_macrocell_path(output);
    struct output macrocell = {.path = path, .options.fast = output->options.fast};
    if (save(&macrocell, engine, pattern) == HL_OK)
        complain("saved the result as %s instead", path);
    free(path);
    return EXIT_FAILURE;
}
