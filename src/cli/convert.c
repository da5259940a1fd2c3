#include "cli/allocator.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/setup.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    OPTION_OUT_DIR = 0x100,
    OPTION_GZIP,
};

struct conversion {
    const char *source;
    char *path;
    const char *rival; /* Another source with the same path, or NULL. */
};

struct request {
    char **sources;
    size_t count;
    const char *directory;
    bool gzip;
    struct output output;
    struct setup setup;
    struct conversion *conversions;
};

/* ---- Options -------------------------------------------------------------------------------- */

static const struct argp_option options[] = {
    {0, 0, 0, 0, "Many files:", 6},
    {"out-dir", OPTION_OUT_DIR, "DIR", 0, "Save each input in DIR, with the extension of --format",
     0},
    {"gzip", OPTION_GZIP, 0, 0, "Compress them, and add .gz", 0},
    {0},
};

static void check_request(struct argp_state *state, struct request *request)
{
    struct output *output = &request->output;
    if (request->directory) {
        if (request->count == 0 || !output->options.format || output->path)
            usage_error(state, "--out-dir needs inputs and --format, and no --output");
        return;
    }
    if (request->gzip)
        usage_error(state, "--gzip goes with --out-dir; for one file, end its name in .gz");
    if (request->count == 2 && !output->path)
        output->path = request->sources[--request->count];
    if (request->count != 1 || !output->path)
        usage_error(state, "convert needs IN and OUT, or else --format and --out-dir");
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct request *request = state->input;
    switch (key) {
    case OPTION_OUT_DIR:
        request->directory = argument;
        return 0;
    case OPTION_GZIP:
        request->gzip = true;
        return 0;
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &request->output;
        state->child_inputs[1] = &request->setup;
        return 0;
    case ARGP_KEY_ARGS:
        request->sources = state->argv + state->next;
        request->count = (size_t)(state->argc - state->next);
        return 0;
    case ARGP_KEY_END:
        check_request(state, request);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "IN OUT\nIN... --format FORMAT --out-dir DIR",
    .doc = "Rewrite pattern files in another format, keeping their position, generation, rule, "
           "name, author and comments.\vEach IN is a PATTERN. " PATTERN_HELP,
    .children = (const struct argp_child[]){{.argp = &output_parser}, {.argp = &setup_parser}, {0}},
};

/* ---- Output names --------------------------------------------------------------------------- */

static char *output_path(const struct request *request, const char *source)
{
    if (!request->directory)
        return allocated(strdup(request->output.path));
    const char *format = request->output.options.format;
    const char *extension = strcasecmp(format, "life106") == 0 ? "lif" : format;
    char *stem = path_stem(strcmp(source, "-") == 0 ? "stdin" : basename(source));
    char *path =
        format_text("%s/%s.%s%s", request->directory, stem, extension, request->gzip ? ".gz" : "");
    free(stem);
    return path;
}

static int compare_paths(const void *a, const void *b)
{
    const struct conversion *const *first = a, *const *second = b;
    return strcmp((*first)->path, (*second)->path);
}

static void find_rivals(struct conversion *conversions, size_t count)
{
    struct conversion **sorted = allocated(calloc(count, sizeof *sorted));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &conversions[i];
    qsort(sorted, count, sizeof *sorted, compare_paths);
    for (size_t i = 1; i < count; i++) {
        if (compare_paths(&sorted[i - 1], &sorted[i]) == 0) {
            sorted[i - 1]->rival = sorted[i]->source;
            sorted[i]->rival = sorted[i - 1]->source;
        }
    }
    free(sorted);
}

static struct conversion *plan_conversions(const struct request *request)
{
    struct conversion *conversions = allocated(calloc(request->count, sizeof *conversions));
    for (size_t i = 0; i < request->count; i++) {
        conversions[i].source = request->sources[i];
        conversions[i].path = output_path(request, request->sources[i]);
    }
    find_rivals(conversions, request->count);
    return conversions;
}

/* With any parents that it lacks. */
static int make_directory(const char *directory)
{
    char *path = allocated(strdup(directory));
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    free(path);
    if (mkdir(directory, 0777) == 0 || errno == EEXIST)
        return EXIT_SUCCESS;
    complain("%s: %s", directory, strerror(errno));
    return EXIT_FAILURE;
}

/* ---- Converting ----------------------------------------------------------------------------- */

static int convert(struct setup *setup, size_t index, void *context)
{
    const struct request *request = context;
    const struct conversion *conversion = &request->conversions[index];
    if (conversion->rival) {
        complain("%s: not converted, because %s would also become %s", conversion->source,
                 conversion->rival, conversion->path);
        return EXIT_FAILURE;
    }
    hl_pattern *pattern;
    int status = setup_open(setup, conversion->source, &pattern);
    if (status == EXIT_SUCCESS) {
        struct output output = {conversion->path, request->output.options};
        status = output_save(&output, setup->engine, pattern);
    }
    hl_pattern_free(pattern);
    return status;
}

int convert_command(int argc, char **argv)
{
    struct request request = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    request.conversions = plan_conversions(&request);

    int status = setup_start(&request.setup);
    if (status == EXIT_SUCCESS && request.directory)
        status = make_directory(request.directory);
    if (status == EXIT_SUCCESS)
        status = setup_for_each(&request.setup, request.count, convert, &request);
    setup_end(&request.setup);

    for (size_t i = 0; i < request.count; i++)
        free(request.conversions[i].path);
    free(request.conversions);
    return status;
}
