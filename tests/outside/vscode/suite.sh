# Checks and packages the extension, then clicks through it in code-server.
source tests/outside/support/node.sh
from_npm editors/vscode
npm --prefix editors/vscode run --silent check
npm --prefix editors/vscode run --silent package

from_conda code-server=4.114.0
source tests/outside/support/chromium.sh
node --test --test-concurrency=1 --test-reporter=spec tests/outside/vscode/*.test.js
