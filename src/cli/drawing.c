#include "cli/drawing.h"

#include "cli/options.h"
#include "cli/stop.h"

hl_theme option_theme(struct argp_state *state, const char *text)
{
    static const char *const themes[] = {
        [HL_THEME_DARK] = "dark", [HL_THEME_LIGHT] = "light", NULL};
    return (hl_theme)option_choice(state, "--theme", text, themes);
}

static bool on_progress(const hl_progress *now, void *context)
{
    progress_show(context, now);
    return true;
}

void drawing_begin(hl_engine *engine, struct progress *progress)
{
    progress_init(progress, "0");
    hl_engine_on_progress(engine, on_progress, progress);
    stop_defer(true);
}

void drawing_end(hl_engine *engine, struct progress *progress)
{
    hl_engine_on_progress(engine, NULL, NULL);
    progress_hide(progress);
}
