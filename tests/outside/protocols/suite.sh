# GraphQL, WebSocket, gRPC, event streams and outgoing MCP, against servers built on their usual npm packages.
source tests/outside/support/node.sh

node --test --test-timeout=300000 tests/outside/protocols/*.test.js
