# The grammars' corpus tests and queries, and that the committed parsers are what grammar.js generates.
from_conda tree-sitter-cli=0.26.7

copy="$(mktemp -d)"
trap 'rm -rf "$copy"' EXIT
cp -R tree-sitter-void "$copy"
for grammar in tree-sitter-void tree-sitter-void/{short,block}; do
    (cd "$copy/$grammar" && export HOME="$copy" && tree-sitter generate && tree-sitter test --overview-only)
    diff -r "$grammar/src" "$copy/$grammar/src"
done
