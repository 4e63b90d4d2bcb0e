# Third-party plugins, which need Node to be installed and to run; and a linter over their host and the example.
source tests/outside/support/node.sh
tests/outside/node_modules/.bin/eslint --config tests/outside/plugins/eslint.config.js --max-warnings 0 \
    server/plugins/src/host examples/plugin
cargo test --locked --test plugins
