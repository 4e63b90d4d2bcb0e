// Tells the body or script in one block from the YAML around it. Every token is made of whole lines.
module.exports = grammar({
  name: "voiden_block",

  extras: () => [],

  rules: {
    block: ($) =>
      seq(
        repeat($.yaml),
        optional(
          choice(
            part($, /type: *(json_body|gqlvariables)/, body($, $.json)),
            part($, /type: *xml_body/, body($, $.xml)),
            part(
              $,
              /type: *(pre|post)_script/,
              body($, $.javascript),
              part($, / +language: *["']?python["']?/, body($, $.python)),
              part($, / +language: *["']?shell["']?/, body($, $.shell)),
            ),
          ),
        ),
      ),

    yaml: () => /[^\n]*\n|[^\n]+/,

    // `body` is a key of `attrs`, so its text is indented by more than two.
    _text: () => token(prec(1, /(( {3}[^\n]*| *\r?)\n)+/)),
  },
});

function line($, pattern) {
  return alias(token(prec(1, seq(pattern, / *\r?\n/))), $.yaml);
}

// A line that names a language, further lines, and then one of the ways to go on.
function part($, pattern, ...continuations) {
  return seq(line($, pattern), repeat($.yaml), optional(choice(...continuations)));
}

function body($, language) {
  return seq(line($, / {2}body: *[|>][-+]?/), optional(alias($._text, language)), repeat($.yaml));
}
