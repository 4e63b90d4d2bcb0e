# That the fuzz targets are formatted and still compile. `fuzz/run` runs them.
cargo fmt --manifest-path fuzz/Cargo.toml --check
# Nothing is linked, so libFuzzer itself need not be built.
CUSTOM_LIBFUZZER_PATH=./none cargo clippy --manifest-path fuzz/Cargo.toml --locked --target-dir "$TOOLS/fuzz" -- -D warnings
