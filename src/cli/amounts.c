#include "cli/amounts.h"

#include "cli/allocator.h"
#include "cli/messages.h"

#include <string.h>

int read_amount(struct setup *setup, const char *option, const char *text, uint64_t *amount)
{
    char *decimal;
    int status = setup_count(setup, option, text, &decimal);
    if (!decimal)
        return status;
    *amount = strtoull(decimal, NULL, 10);
    free(decimal);
    if (*amount > 0)
        return EXIT_SUCCESS;
    complain("%s: must be at least 1", option);
    return EXIT_USAGE;
}

int read_size(struct setup *setup, const char *option, const char *text, uint64_t *width,
              uint64_t *height)
{
    if (!text)
        return EXIT_SUCCESS;
    size_t cross = strcspn(text, "xX");
    if (!text[cross]) {
        complain("%s takes a size such as 40x30, not '%s'", option, text);
        return EXIT_USAGE;
    }
    char *typed_width = allocated(strndup(text, cross));
    int status = read_amount(setup, option, typed_width, width);
    free(typed_width);
    return status == EXIT_SUCCESS ? read_amount(setup, option, text + cross + 1, height) : status;
}
