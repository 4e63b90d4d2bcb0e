# The plugin in a headless Neovim, alone and together with an agent. 0.11 is the oldest release that it supports.
source tests/outside/support/node.sh

for version in 0.12.2 0.11.5; do
    (from_conda "nvim=$version" && node --test --test-concurrency=1 --test-timeout=600000 tests/outside/neovim/*.test.js)
done
