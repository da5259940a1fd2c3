#include "picture/file.h"

bool path_has_extension(const char *path, const char *extension)
{
    struct text name = text_of(path);
    (void)text_take_suffix(&name, ".gz");
    return text_take_suffix(&name, extension) && text_take_suffix(&name, ".");
}

static hl_status blame(const char *path, hl_status status, struct failure *failure)
{
    if (status == HL_ERR_IO)
        failure_describe(failure, "%s: %s", destination_name(path), failure->message);
    return status;
}

hl_status picture_file_check(const char *path, struct failure *failure)
{
    struct destination destination;
    return blame(path, destination_find(&destination, path, failure), failure);
}

static hl_status write_file(const char *path, picture_write_fn *write, void *context,
                            struct failure *failure)
{
    struct destination destination;
    struct output output;
    TRY(destination_find(&destination, path, failure));
    TRY(destination_open(&destination));
    struct text name = text_of(path);
    enum compression compression =
        text_take_suffix(&name, ".gz") ? COMPRESSION_GOOD : COMPRESSION_NONE;
    hl_status status = output_open(&output, destination.file, compression, failure);
    if (status == HL_OK)
        status = write(&output, context);
    status = output_close(&output, status);
    if (output.status == HL_ERR_TOO_LARGE) /* The stream's own advice is for patterns. */
        failure_describe(failure, "the file would be too large: ask for fewer or smaller frames");
    return destination_close(&destination, status, false);
}

hl_status picture_file_write(const char *path, picture_write_fn *write, void *context,
                             struct failure *failure)
{
    return blame(path, write_file(path, write, context, failure), failure);
}
