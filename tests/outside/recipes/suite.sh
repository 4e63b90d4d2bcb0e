# The examples of docs/recipes.md against a small server, and docs/tutorial.md from start to end, as those pages have them.
source tests/outside/support/node.sh
from_conda nvim=0.12.2
from_conda actionlint=1.7.12

node --test --test-timeout=300000 tests/outside/recipes/*.test.js
