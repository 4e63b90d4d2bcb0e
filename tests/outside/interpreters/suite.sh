# Scripts that run under the `node` and `python3` on PATH.
cargo test --locked --test interpreters
