/* Options whose values are counts that fit 64 bits. These print any failure, and give an exit
 * status. */
#ifndef HL_CLI_AMOUNTS_H
#define HL_CLI_AMOUNTS_H

#include "cli/setup.h"

/* At least 1. One too large becomes UINT64_MAX, for the library to refuse. NULL changes nothing. */
int read_amount(struct setup *setup, const char *option, const char *text, uint64_t *amount);

/* Two amounts, as in "40x30". */
int read_size(struct setup *setup, const char *option, const char *text, uint64_t *width,
              uint64_t *height);

#endif
