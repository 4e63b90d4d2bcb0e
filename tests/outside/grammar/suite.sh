# The grammar's corpus tests and queries, and that the committed parser is what grammar.js generates.
from_conda tree-sitter-cli=0.26.7

copy="$(mktemp -d)"
trap 'rm -rf "$copy"' EXIT
cp -R tree-sitter-void "$copy"
(cd "$copy/tree-sitter-void" && export HOME="$copy" && tree-sitter generate && tree-sitter test --overview-only)
diff -r tree-sitter-void/src "$copy/tree-sitter-void/src"
