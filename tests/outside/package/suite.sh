# Packs a release, unpacks it outside the checkout, and uses it from there: alone, and in Neovim and Helix.
source tests/outside/support/node.sh
from_conda nvim=0.12.2
from_conda helix=25.07.1
from_conda tmux=3.6a

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export DIST="$scratch/dist"
scripts/package --binary "$VOIDEN_LS" --out "$DIST"
tests/outside/package/try-archive "$DIST"/*.tar.gz

unpacked="$scratch/un packed"
mkdir "$unpacked"
tar -xzf "$DIST"/*.tar.gz --strip-components 1 -C "$unpacked"
VOIDEN_LS="$unpacked/voiden-ls" VOIDEN_LS_EDITORS="$unpacked/editors" \
    node --test --test-concurrency=1 --test-timeout=300000 --test-reporter=spec tests/outside/package/*.test.js
