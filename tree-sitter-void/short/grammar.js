// The short form, line by line, for highlighting alone. The server has a reader of its own.

// A body goes on until a line that is syntax.
const MORE_LINES = /(\n([^@#?<>\n][^\n]*|<[^ \n][^\n]*|#[^#\n][^\n]*)?)*/;
const REST = /[^\n]*/;

const mark = (pattern) => token(prec(1, pattern));
const body = (start) => token(prec(2, seq(start, REST, MORE_LINES)));

module.exports = grammar({
  name: "voiden_short",

  extras: () => [],

  rules: {
    document: ($) => repeat(choice("\n", $._line, $._body, $.script)),

    _line: ($) => choice($.separator, $.comment, $.request, $.header, $.assertion, $.directive, $.text),
    separator: () => token(prec(3, /###[^\n]*/)),
    comment: () => mark(/(#|\/\/)[^\n]*/),
    request: ($) => seq($.method, optional(alias($._rest, $.url)), "\n"),
    header: ($) => seq($.name, optional(alias($._rest, $.value)), "\n"),
    assertion: ($) => seq(alias(mark("??"), $.keyword), optional(alias($._rest, $.value)), "\n"),
    directive: ($) => seq(alias(mark(/@[a-z]+|< /), $.keyword), optional(alias($._rest, $.value)), "\n"),
    method: () => mark(/[A-Z]+ /),
    name: () => mark(/[A-Za-z0-9_-]+\??: /),
    _rest: () => /[^\n]+/,
    text: () => token(prec(-1, /[^\n]+/)),

    _body: ($) => choice($.json, $.xml, $.graphql, $.yaml_body),
    json: () => body(/\{\s*["}]|\[/),
    xml: () => body(/<[A-Za-z?!]/),
    graphql: () => body(/(query|mutation|subscription|fragment)[ ({]|\{\s*[a-z]/),
    yaml_body: ($) => seq(alias(token(prec(2, /@body yaml[^\n]*/)), $.keyword), $.yaml),
    yaml: () => token(prec(3, seq("\n", REST, MORE_LINES))),

    script: ($) =>
      choice(
        script($, /[<>] *python *\{%/, $.python),
        script($, /[<>] *shell *\{%/, $.shell),
        script($, /[<>] *(javascript|old)? *\{%/, $.javascript),
      ),
    _code: () => /([^%\\]|\\[^\n]?|%[^}])+/,
  },
});

function script($, opening, language) {
  return seq(alias(token(prec(2, opening)), $.keyword), optional(alias($._code, language)), alias("%}", $.keyword));
}
