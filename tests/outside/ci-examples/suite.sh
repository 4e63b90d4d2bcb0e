# The CI examples of docs/cli.md, the action and the pre-commit hook, run as their runners would.
source tests/outside/support/node.sh
from_conda actionlint=1.7.12
from_conda shellcheck=0.11.0
from_pypi tests/outside/ci-examples/requirements.txt

node --test --test-timeout=300000 --test-reporter=spec tests/outside/ci-examples/*.test.js
