# The commands that are read and written for `curl`, and the files that are kept out of `git`.
from_conda curl=8.23.0
cargo test --locked --test programs
