# The examples of docs/recipes.md, as that page has them, against a small server.
source tests/outside/support/node.sh

node --test --test-timeout=300000 tests/outside/recipes/*.test.js
