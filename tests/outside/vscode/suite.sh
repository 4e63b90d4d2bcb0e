# Checks and packages the extension, then clicks through it in code-server.
source tests/outside/support/node.sh
from_npm editors/vscode
npm --prefix editors/vscode run --silent check
npm --prefix editors/vscode run --silent package

from_conda code-server=4.114.0
if ! command -v chromium >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -qq --no-install-recommends chromium fonts-dejavu-core
fi
CHROMIUM="$(command -v chromium)" node --test --test-concurrency=1 --test-reporter=spec tests/outside/vscode/*.test.js
