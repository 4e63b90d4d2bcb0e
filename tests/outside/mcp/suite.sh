# The official TypeScript and Python clients, and the conformance suite, against the MCP server.
source tests/outside/support/node.sh
from_pypi tests/outside/mcp/requirements.txt

node --test --test-timeout=300000 tests/outside/mcp/*.test.js
