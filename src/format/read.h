/* Reading a pattern in any format. */
#ifndef HL_FORMAT_READ_H
#define HL_FORMAT_READ_H

#include "format/origin.h"
#include "tree/pattern.h"

/*
 * Both fill in `pattern`, which is as pattern_init() left it, and after a failure is fit only to be
 * destroyed. They may collect.
 */

/* As hl_pattern_open(). */
hl_status pattern_read(struct pattern *pattern, struct origin *origin, const char *source);

/* Messages use `name` in place of a file's. */
hl_status pattern_read_bytes(struct pattern *pattern, struct origin *origin, const char *name,
                             const void *bytes, size_t size);

#endif
