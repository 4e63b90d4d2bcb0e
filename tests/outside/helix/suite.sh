# The installer, and Helix in tmux.
source tests/outside/support/node.sh
from_conda helix=25.07.1
from_conda tmux=3.6a

node --test --test-concurrency=1 --test-timeout=600000 tests/outside/helix/*.test.js
