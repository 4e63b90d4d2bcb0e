# The smoke suite in project/, which has no script, and an agent's job, against Gitea. Needs `git`.
source tests/outside/support/node.sh
from_conda gitea=1.25.5

node --test --test-timeout=300000 tests/outside/gitea/*.test.js
