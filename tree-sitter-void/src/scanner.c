// Reads a .void file line by line, by CommonMark's rules for fences, headings, comments and list items.

#include "tree_sitter/alloc.h"
#include "tree_sitter/parser.h"

#include <string.h>

enum Token {
  FRONT_MATTER,
  HEADING,
  HTML_COMMENT,
  TEXT_LINE,
  BLANK_LINE,
  VOID_FENCE_OPEN,
  CODE_FENCE_OPEN,
  FENCE_CONTENT,
  FENCE_CLOSE,
};

enum { TAB_STOP = 4, CODE_INDENT = 4, MIN_FENCE = 3, MAX_HEADING_LEVEL = 6, MAX_LIST_DIGITS = 9 };

typedef struct {
  uint32_t fence_mark; // '`' or '~' inside a fence, else 0
  uint32_t fence_length;
  uint32_t list_indent; // the column where the open list item's content starts, else 0
  uint32_t in_paragraph;
} Scanner;

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool at_blank(TSLexer *lexer) { return lexer->lookahead == ' ' || lexer->lookahead == '\t'; }

static bool at_line_end(TSLexer *lexer) {
  return lexer->eof(lexer) || lexer->lookahead == '\n' || lexer->lookahead == '\r';
}

static bool at_word_end(TSLexer *lexer) { return at_blank(lexer) || at_line_end(lexer); }

static bool at_fence_mark(TSLexer *lexer) { return lexer->lookahead == '`' || lexer->lookahead == '~'; }

// Returns the column reached from `column`.
static uint32_t take_blanks(TSLexer *lexer, uint32_t column) {
  for (; at_blank(lexer); advance(lexer)) {
    column += lexer->lookahead == '\t' ? TAB_STOP - column % TAB_STOP : 1;
  }
  return column;
}

static uint32_t take_run(TSLexer *lexer, int32_t mark) {
  uint32_t length = 0;
  for (; lexer->lookahead == mark; advance(lexer)) length++;
  return length;
}

static bool take_text(TSLexer *lexer, const char *text) {
  for (; *text && lexer->lookahead == *text; text++) advance(lexer);
  return !*text;
}

// `word` is in lower case, and matches in any.
static bool take_word(TSLexer *lexer, const char *word) {
  for (; *word && (lexer->lookahead | 0x20) == *word; word++) advance(lexer);
  return !*word;
}

static bool rest_is_blank(TSLexer *lexer) {
  take_blanks(lexer, 0);
  return at_line_end(lexer);
}

static void take_line(TSLexer *lexer) {
  while (!at_line_end(lexer)) advance(lexer);
  if (lexer->lookahead == '\r') advance(lexer);
  if (lexer->lookahead == '\n') advance(lexer);
}

static bool end_line_as(TSLexer *lexer, enum Token token) {
  take_line(lexer);
  lexer->mark_end(lexer);
  lexer->result_symbol = token;
  return true;
}

static bool end_line_as_paragraph(Scanner *scanner, TSLexer *lexer) {
  scanner->in_paragraph = true;
  return end_line_as(lexer, TEXT_LINE);
}

// A block that starts left of a list item's content ends that item.
static void start_block(Scanner *scanner) {
  scanner->list_indent = 0;
  scanner->in_paragraph = false;
}

static bool take_closing_fence(const Scanner *scanner, TSLexer *lexer) {
  return take_blanks(lexer, 0) < CODE_INDENT &&
         take_run(lexer, (int32_t)scanner->fence_mark) >= scanner->fence_length && rest_is_blank(lexer);
}

static bool scan_inside_fence(Scanner *scanner, TSLexer *lexer) {
  if (take_closing_fence(scanner, lexer)) {
    scanner->fence_mark = scanner->fence_length = 0;
    return end_line_as(lexer, FENCE_CLOSE);
  }
  do {
    end_line_as(lexer, FENCE_CONTENT);
  } while (!lexer->eof(lexer) && !take_closing_fence(scanner, lexer));
  return true;
}

static bool scan_opening_fence(Scanner *scanner, TSLexer *lexer) {
  int32_t mark = lexer->lookahead;
  uint32_t length = take_run(lexer, mark);
  if (length < MIN_FENCE) return end_line_as_paragraph(scanner, lexer);

  take_blanks(lexer, 0);
  bool is_void = take_word(lexer, "void") && at_word_end(lexer);
  for (; !at_line_end(lexer); advance(lexer)) {
    // A second run of backticks makes the line a code span.
    if (mark == '`' && lexer->lookahead == '`') return end_line_as_paragraph(scanner, lexer);
  }
  start_block(scanner);
  scanner->fence_mark = (uint32_t)mark;
  scanner->fence_length = length;
  return end_line_as(lexer, is_void ? VOID_FENCE_OPEN : CODE_FENCE_OPEN);
}

static bool scan_heading(Scanner *scanner, TSLexer *lexer) {
  if (take_run(lexer, '#') > MAX_HEADING_LEVEL || !at_word_end(lexer)) return end_line_as_paragraph(scanner, lexer);
  start_block(scanner);
  return end_line_as(lexer, HEADING);
}

static bool scan_html_comment(Scanner *scanner, TSLexer *lexer) {
  if (!take_text(lexer, "<!--")) return end_line_as_paragraph(scanner, lexer);
  // The opening dashes count, so `<!-->` is a whole comment.
  for (uint32_t dashes = 2; !lexer->eof(lexer) && !(dashes >= 2 && lexer->lookahead == '>'); advance(lexer)) {
    dashes = lexer->lookahead == '-' ? dashes + 1 : 0;
  }
  start_block(scanner);
  return end_line_as(lexer, HTML_COMMENT);
}

// Call after a first line of `---`. With a fence before the next `---`, that line was only a rule.
static bool scan_front_matter(TSLexer *lexer) {
  end_line_as(lexer, TEXT_LINE);
  for (; !lexer->eof(lexer); take_line(lexer)) {
    if (at_fence_mark(lexer)) {
      if (take_run(lexer, lexer->lookahead) >= MIN_FENCE) break;
    } else if (take_run(lexer, '-') == 3 && rest_is_blank(lexer)) {
      return end_line_as(lexer, FRONT_MATTER);
    }
  }
  return true;
}

static bool start_list_item(Scanner *scanner, TSLexer *lexer, uint32_t marker_end, uint32_t content_start) {
  bool is_empty = at_line_end(lexer);
  scanner->list_indent = is_empty || content_start - marker_end > CODE_INDENT ? marker_end + 1 : content_start;
  scanner->in_paragraph = !is_empty;
  return end_line_as(lexer, TEXT_LINE);
}

static bool scan_bullet_or_rule(Scanner *scanner, TSLexer *lexer, uint32_t indent, bool at_file_start) {
  int32_t mark = lexer->lookahead;
  uint32_t marks = take_run(lexer, mark);
  bool is_bullet = marks == 1 && at_word_end(lexer);
  uint32_t content_start = take_blanks(lexer, indent + marks);
  if (at_file_start && mark == '-' && marks == 3 && at_line_end(lexer)) return scan_front_matter(lexer);

  for (; lexer->lookahead == mark; take_blanks(lexer, 0)) marks += take_run(lexer, mark);
  if (mark != '+' && marks >= 3 && at_line_end(lexer)) {
    start_block(scanner);
    return end_line_as(lexer, TEXT_LINE);
  }
  return is_bullet ? start_list_item(scanner, lexer, indent + 1, content_start) : end_line_as_paragraph(scanner, lexer);
}

static bool scan_numbered_item(Scanner *scanner, TSLexer *lexer, uint32_t indent) {
  bool starts_with_one = lexer->lookahead == '1';
  uint32_t digits = 0;
  for (; lexer->lookahead >= '0' && lexer->lookahead <= '9'; advance(lexer)) digits++;

  bool continues_paragraph = scanner->in_paragraph && !scanner->list_indent && !(starts_with_one && digits == 1);
  if (digits > MAX_LIST_DIGITS || continues_paragraph || !(take_text(lexer, ".") || take_text(lexer, ")")) ||
      !at_word_end(lexer)) {
    return end_line_as_paragraph(scanner, lexer);
  }
  uint32_t marker_end = indent + digits + 1;
  return start_list_item(scanner, lexer, marker_end, take_blanks(lexer, marker_end));
}

static bool scan_line(Scanner *scanner, TSLexer *lexer, bool at_file_start) {
  uint32_t indent = take_blanks(lexer, 0);
  if (at_line_end(lexer)) {
    scanner->in_paragraph = false;
    return end_line_as(lexer, BLANK_LINE);
  }
  // Whatever a list item holds is prose, fences included.
  if (scanner->list_indent && indent >= scanner->list_indent) {
    scanner->in_paragraph = !at_fence_mark(lexer);
    return end_line_as(lexer, TEXT_LINE);
  }
  // An unindented line stays in the item only as the continuation of its paragraph.
  if (!scanner->in_paragraph) scanner->list_indent = 0;
  if (indent >= CODE_INDENT) return end_line_as(lexer, TEXT_LINE);

  int32_t first = lexer->lookahead;
  if (at_fence_mark(lexer)) return scan_opening_fence(scanner, lexer);
  if (first == '#') return scan_heading(scanner, lexer);
  if (first == '<') return scan_html_comment(scanner, lexer);
  if (first == '-' || first == '*' || first == '+') {
    return scan_bullet_or_rule(scanner, lexer, indent, at_file_start && indent == 0);
  }
  if (first >= '0' && first <= '9') return scan_numbered_item(scanner, lexer, indent);
  if (first == '>') start_block(scanner);
  return end_line_as_paragraph(scanner, lexer);
}

bool tree_sitter_voiden_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
  Scanner *scanner = payload;
  if (lexer->eof(lexer)) return false;
  return scanner->fence_mark ? scan_inside_fence(scanner, lexer) : scan_line(scanner, lexer, valid[FRONT_MATTER]);
}

void *tree_sitter_voiden_external_scanner_create(void) { return ts_calloc(1, sizeof(Scanner)); }

void tree_sitter_voiden_external_scanner_destroy(void *payload) { ts_free(payload); }

unsigned tree_sitter_voiden_external_scanner_serialize(void *payload, char *buffer) {
  memcpy(buffer, payload, sizeof(Scanner));
  return sizeof(Scanner);
}

void tree_sitter_voiden_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
  memset(payload, 0, sizeof(Scanner));
  if (length == sizeof(Scanner)) memcpy(payload, buffer, length);
}
