/* Writing HTML and SVG. */
#ifndef HL_PICTURE_MARKUP_H
#define HL_PICTURE_MARKUP_H

#include "format/output.h"

/* For our own short pieces. No floating point, which would follow the locale. */
__attribute__((format(printf, 2, 3))) void markup_print(struct output *output, const char *format,
                                                        ...);

/* Users' text, as an element's content or a quoted attribute. It keeps its line breaks. */
void markup_text(struct output *output, const char *text);

/* As markup_text(), ending in an ellipsis if it has over `max_characters`. */
void markup_short_text(struct output *output, const char *text, size_t max_characters);

void markup_base64(struct output *output, const uint8_t *bytes, size_t size);

#endif
