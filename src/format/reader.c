#include "format/reader.h"

#include "format/limits.h"

#include <stdlib.h>

/* A comment keeps all its text. MCell's cells only look like one. */
static bool is_comment(struct text line)
{
    return (text_starts(line, '#') || text_starts(line, '!')) && !text_take_word(&line, "#L");
}

static bool take_paste_marks(struct text *line)
{
    struct text rest = text_trim(*line);
    if (is_comment(rest))
        return false;
    bool opens = text_take(&rest, "[code]") || text_take(&rest, "Code: Select all") ||
                 text_take(&rest, "```rle") || text_take(&rest, "```text") ||
                 text_take(&rest, "```");
    bool closes = text_take_suffix(&rest, "[/code]") || text_take_suffix(&rest, "```");
    if (opens)
        line->at = rest.at;
    if (closes)
        line->end = rest.end;
    return opens || closes;
}

/* Spares the millions of short lines of a large file the search for marks. */
static bool is_surely_unmarked(struct text line)
{
    static const bool may_border_mark[256] = {
        ['['] = true, [']'] = true,  ['`'] = true,  ['C'] = true,  ['c'] = true,
        [' '] = true, ['\t'] = true, [0xc2] = true, [0xa0] = true, [0x1a] = true};
    return text_is_empty(line) || !(may_border_mark[(unsigned char)*line.at] ||
                                    may_border_mark[(unsigned char)line.end[-1]]);
}

bool reader_line(struct reader *reader, struct text *line)
{
    while (input_line(&reader->input, line))
        if (is_surely_unmarked(*line) || !take_paste_marks(line) ||
            !text_is_empty(text_trim(*line)))
            return true;
    return false;
}

/* Notes are C strings, so they cannot keep a NUL. Gives the length of the copy. */
static size_t copy_note(char *copy, struct text text)
{
    size_t length = 0;
    for (; text.at < text.end; text.at++)
        if (*text.at != '\0')
            copy[length++] = *text.at;
    return length;
}

static hl_status add_comment(struct reader *reader, struct text text)
{
    struct memory *memory = reader->input.memory;
    if (!memory_reserve(memory, &reader->comments, reader->comment_bytes + text_length(text) + 1))
        return FAIL_BUDGET(memory, reader->failure);
    char *comments = reader->comments.data;
    reader->comment_bytes += copy_note(comments + reader->comment_bytes, text);
    comments[reader->comment_bytes++] = '\n';
    return HL_OK;
}

static hl_status set_name_or_author(struct reader *reader, char **note, struct text text)
{
    char *copy = malloc(text_length(text) + 1);
    if (copy == NULL)
        return FAIL_NO_MEMORY(reader->failure);
    text = text_trim((struct text){copy, copy + copy_note(copy, text)});
    memmove(copy, text.at, text_length(text));
    copy[text_length(text)] = '\0';
    if (*copy != '\0')
        *note = copy;
    else
        free(copy);
    return HL_OK;
}

hl_status reader_note(struct reader *reader, hl_note note, struct text text)
{
    if (reader->comment_bytes + text_length(text) >= MAX_COMMENT_BYTES)
        return FAIL(reader->failure, HL_ERR_TOO_LARGE, "the comments pass the limit of %d MiB",
                    MAX_COMMENT_BYTES >> 20);
    char **kept = &reader->pattern->notes[note];
    if (note == HL_NOTE_COMMENTS || *kept != NULL)
        return add_comment(reader, text);
    return set_name_or_author(reader, kept, text);
}

hl_status reader_hash_note(struct reader *reader, struct text line)
{
    if (text_take_word(&line, "#N"))
        return reader_note(reader, HL_NOTE_NAME, line);
    if (text_take_word(&line, "#O"))
        return reader_note(reader, HL_NOTE_AUTHOR, line);
    if (!text_take_word(&line, "#C") && !text_take_word(&line, "#D") && !text_take_word(&line, "#"))
        line.at++;
    return reader_note(reader, HL_NOTE_COMMENTS, line);
}

hl_status reader_prose(struct reader *reader, struct text line)
{
    text_skip_spaces(&line);
    if (text_starts(line, '#'))
        return reader_hash_note(reader, line);
    return text_is_empty(line) ? HL_OK : reader_note(reader, HL_NOTE_COMMENTS, line);
}

hl_status reader_rule(struct reader *reader, struct text text)
{
    char rule[RULE_TEXT_BYTES];
    size_t length = 0;
    for (text = text_trim(text); !text_is_empty(text); length++) {
        if (length == sizeof rule - 1)
            return FAIL(reader->failure, HL_ERR_TOO_LARGE, "the rule is longer than %zu bytes",
                        length);
        if (*text.at == '\0')
            return FAIL_STRAY_BYTE(reader->failure, '\0', "the rule");
        if (text_take_space(&text))
            rule[length] = ' ';
        else
            rule[length] = *text.at++;
    }
    /* An RLE header could not keep a comma at the end, so no format does. */
    while (length > 0 && (rule[length - 1] == ',' || rule[length - 1] == ' '))
        length--;
    if (length == 0)
        return HL_OK;
    rule[length] = '\0';
    struct pattern *pattern = reader->pattern;
    reader->rule_is_late = pattern->cells.tree != NULL;
    pattern->grid = (struct grid){0};
    return rule_parse(&pattern->rule, &pattern->grid, rule, reader->failure);
}

static hl_status take_position(struct reader *reader, struct text *text)
{
    struct text x = text_take_until(text, ",");
    text_skip_spaces(text);
    if (!text_take(text, ","))
        return FAIL(reader->failure, HL_ERR_INPUT, "expected a position such as Pos=-5,7");
    text_skip_spaces(text);
    struct text y = text_take_until(text, "");
    TRY(text_to_number(x, true, reader->first_cell[AXIS_X], reader->failure));
    TRY(text_to_number(y, true, reader->first_cell[AXIS_Y], reader->failure));
    reader->pattern->positioned = true;
    return HL_OK;
}

hl_status reader_extension(struct reader *reader, struct text text)
{
    for (text = text_trim(text); !text_is_empty(text); text_skip_spaces(&text)) {
        if (text_take_key(&text, "Pos"))
            TRY(take_position(reader, &text));
        else if (text_take_key(&text, "Gen"))
            TRY(text_to_number(text_take_until(&text, ""), false, reader->pattern->generation,
                               reader->failure));
        else
            TRY(reader_note(reader, HL_NOTE_COMMENTS, text_take_until(&text, "")));
    }
    return HL_OK;
}

hl_status reader_open_cells(struct reader *reader)
{
    struct pattern *pattern = reader->pattern;
    if (pattern->cells.tree != NULL)
        return HL_OK;
    return cells_open(&pattern->cells, pattern->forest, &pattern->rule);
}

/* Whether the rows can be built in their place. If not, they are built at (0, 0) and moved. */
static bool first_cell_is_near(const struct reader *reader)
{
    return mpz_cmpabs_ui(reader->first_cell[AXIS_X], MAX_EXTENT) <= 0 &&
           mpz_cmpabs_ui(reader->first_cell[AXIS_Y], MAX_EXTENT) <= 0;
}

hl_status reader_begin_rows(struct reader *reader, enum dialect dialect)
{
    if (reader_has_begun_rows(reader))
        return HL_OK;
    TRY(reader_open_cells(reader));
    bool near = first_cell_is_near(reader);
    builder_start(&reader->builder, &reader->pattern->cells,
                  near ? mpz_get_si(reader->first_cell[AXIS_X]) : 0,
                  near ? mpz_get_si(reader->first_cell[AXIS_Y]) : 0);
    decoder_start(&reader->decoder, dialect, reader->pattern->rule.states,
                  builder_sink(&reader->builder), reader->failure);
    return HL_OK;
}

static void note_spacing(struct spacing *spacing, struct text line, uint64_t line_number)
{
    struct text row = text_trim(line);
    spacing->has_dots = text_contains(row, '.');
    if (spacing->has_dots || text_is_empty(row))
        return;
    size_t indentation = (size_t)(row.at - line.at);
    if (!spacing->has_row)
        spacing->indentation = indentation;
    spacing->has_row = true;
    (void)text_take_until(&row, "");
    if (spacing->spaced_line == 0 && (indentation != spacing->indentation || !text_is_empty(row)))
        spacing->spaced_line = line_number;
}

hl_status reader_drawn_row(struct reader *reader, struct text line)
{
    if (!reader->spacing.has_dots)
        note_spacing(&reader->spacing, line, reader->input.line_number);
    TRY(decoder_take(&reader->decoder, &line));
    return decoder_end_row(&reader->decoder);
}

hl_status reader_check_spacing(struct reader *reader)
{
    if (reader->spacing.has_dots || reader->spacing.spaced_line == 0)
        return HL_OK;
    reader->input.line_number = reader->spacing.spaced_line;
    return FAIL(reader->failure, HL_ERR_INPUT,
                "the rows have spaces and no dots: write each dead cell as '.'");
}

hl_status reader_end_rows(struct reader *reader)
{
    TRY(reader->input.status);
    if (!reader_has_begun_rows(reader))
        return reader_open_cells(reader);
    TRY(decoder_end_row(&reader->decoder));
    TRY(builder_finish(&reader->builder));
    return first_cell_is_near(reader) ? HL_OK : reader_move_to_first_cell(reader);
}

hl_status reader_move_to_first_cell(struct reader *reader)
{
    return cells_shift(&reader->pattern->cells, reader->first_cell[AXIS_X],
                       reader->first_cell[AXIS_Y]);
}
