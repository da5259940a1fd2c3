#include "cli/progress.h"

#include "cli/stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    LINE_WIDTH = 72
};

static const double QUIET_SECONDS = 1;
static const double REDRAW_SECONDS = 0.2;

void progress_init(struct progress *progress, const char *generation)
{
    double now = seconds_now();
    *progress = (struct progress){
        .enabled = isatty(STDERR_FILENO),
        .start_time = now,
        .next_draw_time = now + QUIET_SECONDS,
        .first_generation = strtold(generation, NULL),
    };
}

/* A line that wrapped could not be overwritten. */
static void overwrite_line(const char *text)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    int width = size.ws_col > 0 && size.ws_col <= LINE_WIDTH ? size.ws_col - 1 : LINE_WIDTH;
    fprintf(stderr, "%-*.*s\r", width, width, text);
}

void progress_show(struct progress *progress, const hl_progress *now)
{
    double time = seconds_now();
    if (!progress->enabled || time < progress->next_draw_time)
        return;
    long double generation = strtold(now->generation, NULL);
    long double rate = (generation - progress->first_generation) / (time - progress->start_time);

    /* Inside the first huge step, only the share moves. */
    char pace[LINE_WIDTH] = "";
    if (rate > 0)
        snprintf(pace, sizeof pace, "  %.3Lg a second", rate);
    char line[2 * LINE_WIDTH];
    snprintf(line, sizeof line, "%5.1f%%  generation %.10Lg  %zu MiB%s", 100 * now->share_done,
             generation, now->memory_bytes >> 20, pace);
    overwrite_line(line);
    progress->visible = true;
    progress->next_draw_time = time + REDRAW_SECONDS;
}

void progress_hide(struct progress *progress)
{
    if (progress->visible)
        overwrite_line("");
    progress->visible = false;
}
