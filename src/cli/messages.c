#include "cli/messages.h"

#include "cli/allocator.h"
#include "cli/text.h"

#include <errno.h>
#include <string.h>

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = vformat_text(format, arguments);
    va_end(arguments);

    /* One write, so that the lines of parallel jobs do not mix. */
    char *printable = text_printable(message);
    fprintf(stderr, "hashlife: %s\n", printable);
    free(printable);
    free(message);
}

bool flush_standard_output(void)
{
    int error = fflush(stdout) == 0 ? EIO : errno;
    if (!ferror(stdout))
        return true;
    complain("standard output: %s", strerror(error));
    clearerr(stdout);
    return false;
}

int exit_status_of(hl_status status)
{
    switch (status) {
    case HL_OK:
        return EXIT_SUCCESS;
    case HL_ERR_ARGUMENT:
        return EXIT_USAGE;
    case HL_ERR_MEMORY:
    case HL_ERR_CANCELLED:
        return EXIT_STOPPED;
    default:
        return EXIT_FAILURE;
    }
}

int checked(const hl_engine *engine, hl_status status)
{
    if (status != HL_OK)
        complain("%s", hl_engine_message(engine));
    return exit_status_of(status);
}
