# Linters and type checkers: over the JavaScript of these suites, the Neovim plugin, the shell scripts, the
# workflows and the lists of dependencies.
source tests/outside/support/node.sh
from_conda lua-language-server=3.17.1 stylua=2.5.2
from_conda nvim=0.12.2
from_conda shellcheck=0.11.0
from_conda actionlint=1.7.12
from_conda cargo-machete=0.9.1
from_conda cargo-deny=0.19.0

(cd tests/outside && node_modules/.bin/eslint --config eslint.config.js --max-warnings 0 && node_modules/.bin/tsc)
tests/outside/node_modules/.bin/eslint --config tests/outside/eslint.config.js --max-warnings 0 scripts

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
stylua --check editors/neovim
# Neovim's own Lua holds the types of its API.
VIMRUNTIME="$(HOME="$scratch" nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit)" \
    lua-language-server --check editors/neovim --checklevel Hint --logpath "$scratch" --metapath "$scratch"

shellcheck editors/helix/install scripts/package tests/outside/{package/try-archive,systems/no-c}
shellcheck --external-sources --shell bash .ci/run tests/outside/{ci-examples,lint,package,systems}/suite.sh
actionlint .github/workflows/*.yml
cargo-machete
# Advisories are left out, since they need the network and change without a commit.
cargo-deny --locked check --allow no-license-field licenses bans sources
