#include "cli/allocator.h"
#include "cli/amounts.h"
#include "cli/commands.h"
#include "cli/drawing.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/setup.h"
#include "cli/stop.h"

#include <string.h>
#include <unistd.h>

enum {
    OPTION_FORMAT = 0x100,
    OPTION_CELL,
    OPTION_SIZE,
    OPTION_WINDOW,
    OPTION_GRID,
    OPTION_THEME,
    OPTION_FRAMES,
    OPTION_INTERVAL,
    OPTION_MODE,
};

struct request {
    const char *source, *path;
    const char *cell, *size, *frames; /* As typed. */
    char *window;                     /* Owns the strings of `options.window`. */
    hl_render_options options;
    struct setup setup;
};

static const struct argp_option options[] = {
    {"output", 'o', "FILE", 0, "A .png, .gif or .html file. - is standard output", 1},
    {"format", OPTION_FORMAT, "FORMAT", 0, "png, gif or html, whatever the extension", 0},
    {"generations", 'g', "COUNT", 0, "Advance by COUNT generations first (default: 0)", 0},
    {0, 0, 0, 0, "The view:", 2},
    {"window", OPTION_WINDOW, "X,Y,W,H", 0,
     "Show W by H cells from the top left cell X,Y (default: all of the pattern or board)", 0},
    {"cell", OPTION_CELL, "PIXELS", 0, "The side of a cell", 0},
    {"size", OPTION_SIZE, "WxH", 0,
     "The size of the picture (default: up to 1000x1000, or 640x640 if it moves)", 0},
    {"grid", OPTION_GRID, 0, 0, "Draw lines between cells of 4 pixels or more", 0},
    {"theme", OPTION_THEME, "THEME", 0, "dark (the default) or light", 0},
    {0, 0, 0, 0, "Animation, for .gif and .html:", 3},
    {"frames", OPTION_FRAMES, "N", 0, "The number of frames (default: 100)", 0},
    {"every", 'i', "STEP", 0, "Generations from one frame to the next (default: 1)", 0},
    {"interval", OPTION_INTERVAL, "MS", 0, "Milliseconds for each frame (default: 100)", 0},
    {"mode", OPTION_MODE, "MODE", 0, "loop (the default), once or reflect", 0},
    {0},
};

static void parse_window(struct argp_state *state, struct request *request, const char *text)
{
    hl_window *window = &request->options.window;
    free(request->window);
    char *rest = request->window = allocated(strdup(text));
    window->x = strsep(&rest, ",");
    window->y = strsep(&rest, ",");
    window->width = strsep(&rest, ",");
    window->height = strsep(&rest, ",");
    if (!window->height || rest)
        usage_error(state, "--window takes four numbers, such as -20,-15,40,30, not '%s'", text);
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    static const char *const modes[] = {
        [HL_PLAY_LOOP] = "loop", [HL_PLAY_ONCE] = "once", [HL_PLAY_REFLECT] = "reflect", NULL};
    struct request *request = state->input;
    switch (key) {
    case 'o':
        request->path = argument;
        return 0;
    case OPTION_FORMAT:
        request->options.format = argument;
        return 0;
    case 'g':
        request->options.generations = argument;
        return 0;
    case OPTION_WINDOW:
        parse_window(state, request, argument);
        return 0;
    case OPTION_CELL:
        request->cell = argument;
        return 0;
    case OPTION_SIZE:
        request->size = argument;
        return 0;
    case OPTION_GRID:
        request->options.grid_lines = true;
        return 0;
    case OPTION_THEME:
        request->options.theme = option_theme(state, argument);
        return 0;
    case OPTION_FRAMES:
        request->frames = argument;
        return 0;
    case 'i':
        request->options.step = argument;
        return 0;
    case OPTION_INTERVAL:
        request->options.interval_ms = (unsigned)option_integer(
            state, "--interval", argument, HL_MIN_INTERVAL_MS, HL_MAX_INTERVAL_MS);
        return 0;
    case OPTION_MODE:
        request->options.mode = (hl_play_mode)option_choice(state, "--mode", argument, modes);
        return 0;
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &request->setup;
        return 0;
    case ARGP_KEY_ARG:
        option_sole_pattern(state, "render", argument, &request->source);
        return 0;
    case ARGP_KEY_END:
        if (!request->source || !request->path)
            usage_error(state, "render needs a PATTERN and -o FILE.png, .gif or .html");
        if (strcmp(request->path, "-") == 0 && isatty(STDOUT_FILENO))
            usage_error(state, "a picture would garble the terminal; try 'hashlife view'");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "PATTERN -o FILE",
    .doc = "Draw a picture, an animation, or a web page with a player.\v" PATTERN_HELP
           "\n\n" COUNT_HELP "\n\nExamples:\n"
           "  hashlife render breeder -g 1e12 -o breeder.png\n"
           "  hashlife render glider --torus 8x8 --frames 32 --grid -o glider.gif\n"
           "  hashlife render acorn --frames 500 -i 4 -o acorn.html",
    .children = (const struct argp_child[]){{.argp = &setup_parser}, {0}},
};

static int read_numbers(struct request *request)
{
    struct setup *setup = &request->setup;
    hl_render_options *wanted = &request->options;
    int status = read_amount(setup, "--cell", request->cell, &wanted->cell_pixels);
    if (status == EXIT_SUCCESS)
        status = read_amount(setup, "--frames", request->frames, &wanted->frames);
    if (status == EXIT_SUCCESS)
        status = read_size(setup, "--size", request->size, &wanted->width, &wanted->height);
    return status;
}

static int render(const struct request *request, const hl_pattern *pattern)
{
    hl_engine *engine = request->setup.engine;
    struct progress progress;
    drawing_begin(engine, &progress);
    hl_status status = hl_pattern_render(pattern, request->path, &request->options);
    drawing_end(engine, &progress);
    if (status != HL_ERR_CANCELLED)
        return checked(engine, status);
    complain("stopped by %s before %s was finished", stop_cause(), request->path);
    return EXIT_STOPPED;
}

int render_command(int argc, char **argv)
{
    struct request request = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &request);

    hl_pattern *pattern = NULL;
    int status = setup_start(&request.setup);
    if (status == EXIT_SUCCESS)
        status = read_numbers(&request);
    if (status == EXIT_SUCCESS)
        status = setup_open(&request.setup, request.source, &pattern);
    if (status == EXIT_SUCCESS)
        status = render(&request, pattern);
    hl_pattern_free(pattern);
    setup_end(&request.setup);
    free(request.window);
    return status;
}
