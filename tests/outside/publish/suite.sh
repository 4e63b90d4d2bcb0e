# Published tools, against the official MCP client, and their consent page in Chromium.
source tests/outside/support/node.sh
source tests/outside/support/chromium.sh

node --test --test-timeout=300000 --test-reporter=spec tests/outside/publish/*.test.js
