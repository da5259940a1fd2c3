/* The public functions that read and write patterns. */
#include "api/handles.h"
#include "format/builtins.h"
#include "format/read.h"
#include "format/write.h"

static const hl_save_options DEFAULT_OPTIONS;

hl_status hl_pattern_open(hl_engine *engine, const char *source, hl_pattern **out)
{
    TRY(handle_new(engine, out));
    return handle_finish(pattern_read(&(*out)->pattern, &(*out)->origin, source), out);
}

hl_status hl_pattern_parse(hl_engine *engine, const void *bytes, size_t size, hl_pattern **out)
{
    TRY(handle_new(engine, out));
    return handle_finish(
        pattern_read_bytes(&(*out)->pattern, &(*out)->origin, "input", bytes, size), out);
}

const char *hl_pattern_format(const hl_pattern *pattern)
{
    return pattern->origin.format != NULL ? pattern->origin.format : "";
}

const char *hl_builtin_name(size_t index)
{
    const struct builtin *builtin = builtins;
    for (; index > 0 && builtin->name != NULL; index--)
        builtin++;
    return builtin->name;
}

hl_status hl_pattern_save(hl_pattern *pattern, const char *path, const hl_save_options *options)
{
    return pattern_save(&pattern->pattern, &pattern->origin, path,
                        options != NULL ? options : &DEFAULT_OPTIONS);
}

hl_status hl_pattern_check_save(const hl_pattern *pattern, const char *path,
                                const hl_save_options *options)
{
    return pattern_check_save(&pattern->pattern, &pattern->origin, path,
                              options != NULL ? options : &DEFAULT_OPTIONS);
}

hl_status hl_pattern_to_text(hl_pattern *pattern, const char *format, char **text)
{
    return pattern_to_text(&pattern->pattern, format, text);
}
