# Packs a release, unpacks it outside the checkout, and uses it from there: alone, and in Neovim and Helix.
source tests/outside/support/node.sh
from_conda nvim=0.12.2
from_conda helix=25.07.1
from_conda tmux=3.6a

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export DIST="$scratch/dist" EXTENSIONS="$scratch/extensions"
# It is linked as a release is: static, and without symbols.
cargo rustc --locked --package voiden-ls --bin voiden-ls -- -C target-feature=+crt-static -C strip=symbols
cp target/debug/voiden-ls "$scratch/voiden-ls"
# The other suites get the usual program back.
cargo build --locked
scripts/package --binary "$scratch/voiden-ls" --out "$DIST"
tests/outside/package/try-archive "$DIST"/*.tar.gz

unpacked="$scratch/un packed"
mkdir "$unpacked"
tar -xzf "$DIST"/*.tar.gz --strip-components 1 -C "$unpacked"
# Python does not restore the modes that a zip file states, as VS Code does.
unpack_extension() {
    python3 - "$1" "$EXTENSIONS/$2" <<'PYTHON'
import os, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as vsix:
    for entry in vsix.infolist():
        os.chmod(vsix.extract(entry, sys.argv[2]), entry.external_attr >> 16 & 0o777)
PYTHON
}
unpack_extension "$DIST/$("$VOIDEN_LS" --version | tr ' ' -).vsix" universal
unpack_extension "$DIST"/voiden-ls-*-linux-*.vsix platform
VOIDEN_LS="$unpacked/voiden-ls" VOIDEN_LS_EDITORS="$unpacked/editors" \
    node --test --test-concurrency=1 --test-timeout=300000 --test-reporter=spec tests/outside/package/*.test.js
