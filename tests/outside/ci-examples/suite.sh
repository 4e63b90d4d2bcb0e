# The GitHub Actions and GitLab examples of docs/cli.md, run as their runners would against a loopback server.
source tests/outside/support/node.sh
from_conda actionlint=1.7.12
from_conda shellcheck=0.11.0

node --test --test-timeout=300000 --test-reporter=spec tests/outside/ci-examples/*.test.js
