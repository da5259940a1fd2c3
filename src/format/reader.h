/*
 * What the readers of all formats share: the input, and the pattern that they fill in.
 *
 * A reader describes a failure by its cause alone; read.c adds the file and line.
 */
#ifndef HL_FORMAT_READER_H
#define HL_FORMAT_READER_H

#include "format/builder.h"
#include "format/decoder.h"
#include "format/input.h"
#include "format/origin.h"
#include "tree/pattern.h"

/* What the rows of a drawing have shown so far. */
struct spacing {
    bool has_row, has_dots;
    size_t indentation;   /* Of the first row. */
    uint64_t spaced_line; /* The first whose cells would move if spaces were dead cells, or 0. */
};

struct reader {
    struct input input;
    struct failure *failure;
    struct pattern *pattern;
    struct origin *origin;

    uint64_t title_lines; /* The format's own lines start after these. */
    struct block comments;
    size_t comment_bytes;
    bool rule_is_late; /* It changed after the cells were opened. */

    /* For the formats that give rows in order. */
    mpz_t first_cell[2];
    struct builder builder;
    struct decoder decoder;
    struct spacing spacing;
};

/* As input_line(), without the marks that a forum or a chat puts around a pasted pattern. */
bool reader_line(struct reader *reader, struct text *line);

/* ---- What travels with the cells ---- */

/* Keep a line of text. A second name or author becomes a comment. */
hl_status reader_note(struct reader *reader, hl_note note, struct text text);

/* Keep a line that starts with '#': a name (#N), an author (#O), or a comment. */
hl_status reader_hash_note(struct reader *reader, struct text line);

/* Whether the latest line stands above the format's own, where any text is a comment. */
static inline bool reader_is_in_title(const struct reader *reader)
{
    return reader->input.line_number <= reader->title_lines;
}

/* Keep a line that is not the format's own, as a note, unless it is blank. */
hl_status reader_prose(struct reader *reader, struct text line);

/* Replace the rule and the grid, unless `text` is blank. */
hl_status reader_rule(struct reader *reader, struct text text);

/* Take the "Pos=x,y Gen=n" that follows "CXRLE", into `first_cell` and the generation. */
hl_status reader_extension(struct reader *reader, struct text text);

/* ---- The cells ---- */

/* Open the pattern's cells, in the rule stated so far, unless they are open. */
hl_status reader_open_cells(struct reader *reader);

/* Start `builder` at `first_cell`, and `decoder` on it. Does nothing the second time. */
hl_status reader_begin_rows(struct reader *reader, enum dialect dialect);

static inline bool reader_has_begun_rows(const struct reader *reader)
{
    return reader->builder.cells != NULL;
}

/* Decode a line of plaintext or Life 1.05 as one row. Its white space means nothing. */
hl_status reader_drawn_row(struct reader *reader, struct text line);

/* After the last such row, refuse a drawing that seems to have spaces for its dead cells. */
hl_status reader_check_spacing(struct reader *reader);

/* Once the lines have run out, give the rows to the pattern. */
hl_status reader_end_rows(struct reader *reader);

/* Move the pattern's cells by `first_cell`. May collect. */
hl_status reader_move_to_first_cell(struct reader *reader);

#endif
