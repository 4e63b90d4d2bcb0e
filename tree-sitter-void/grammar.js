// Only as much Markdown as it takes to know where the `void` fences are.
// Every token is made of whole lines and comes from src/scanner.c.
module.exports = grammar({
  name: "voiden",

  extras: () => [],

  externals: ($) => [
    $.front_matter,
    $.heading,
    $.html_comment,
    $._text_line,
    $._blank_line,
    $._void_fence_open,
    $._code_fence_open,
    $.fence_content,
    $.fence_close,
  ],

  rules: {
    document: ($) =>
      seq(
        optional($.front_matter),
        repeat(choice($.void_block, $.code_block, $.heading, $.html_comment, $.prose, $._blank_line)),
      ),

    void_block: ($) => fenced($, $._void_fence_open),

    code_block: ($) => fenced($, $._code_fence_open),

    prose: ($) => prec.right(repeat1($._text_line)),
  },
});

// A fence that is never closed runs to the end of the file.
function fenced($, opening) {
  return seq(alias(opening, $.fence_open), optional($.fence_content), optional($.fence_close));
}
