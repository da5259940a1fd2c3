#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_describe(struct failure *failure, const char *format, ...)
{
    struct failure described;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(described.message, sizeof described.message, format, arguments);
    va_end(arguments);
    *failure = described;
}
