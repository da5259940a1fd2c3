/* Each format's reader, and what tells its lines from those of the others. */
#ifndef HL_FORMAT_FORMATS_H
#define HL_FORMAT_FORMATS_H

#include "format/reader.h"

/* Read the lines that are left into the pattern, and leave its cells open. */
typedef hl_status read_fn(struct reader *reader);

read_fn rle_read, macrocell_read, life105_read, life106_read, plaintext_read, picture_read,
    mcell_read, apgcode_read;

/* These take a line without the white space around it. */
bool rle_is_header(struct text line);
bool life_is_coordinates(struct text line);
bool apgcode_is_code(struct text line);

/* Whether `rule` starts like "R5,C0,M1,..." or "5,34,45,...". */
static inline bool is_larger_than_life(struct text rule)
{
    int64_t range;
    (void)text_take(&rule, "R");
    return text_take_integer(&rule, &range) && text_starts(text_trim(rule), ',');
}

/* Where the first cell of an RLE file of this size lies, if the file does not say. */
void rle_default_position(const struct grid *grid, const int64_t size[2], int64_t position[2]);

struct format {
    const char *name;
    read_fn *read;
};

/* Tell the format from the first lines, which stay unread, and set `title_lines`. */
hl_status recognise_format(struct reader *reader, struct format *format);

#endif
