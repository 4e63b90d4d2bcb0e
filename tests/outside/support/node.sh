# Sourced by the suites that are written in JavaScript.
from_conda nodejs=22.22.3
from_npm tests/outside
