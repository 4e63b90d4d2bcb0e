# That the Rust code of the program passes Clippy for Windows and macOS. It compiles no C, and links and runs nothing.
from_conda rust=1.96.0 rust-std-x86_64-pc-windows-msvc=1.96.0 rust-std-aarch64-apple-darwin=1.96.0

export TARGET_CC="$PWD/tests/outside/systems/no-c" TARGET_AR="$PWD/tests/outside/systems/no-c"
# Another compiler's files stay apart from the usual ones.
cargo clippy --locked --keep-going --target-dir target/systems \
    --target x86_64-pc-windows-msvc --target aarch64-apple-darwin -- -D warnings
