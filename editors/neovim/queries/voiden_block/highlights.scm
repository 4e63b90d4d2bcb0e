; These give `gc` the right comments, whether or not there is a parser for the language.
([
  (json)
  (javascript)
] @_code
  (#set! bo.commentstring "// %s"))

((xml) @_code
  (#set! bo.commentstring "<!-- %s -->"))
