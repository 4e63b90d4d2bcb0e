# The same Postman collections under npm's `newman` and, once imported, under `voiden-ls run`.
source tests/outside/support/node.sh
from_npm tests/outside/newman

node --test --test-timeout=300000 tests/outside/newman/*.test.js
