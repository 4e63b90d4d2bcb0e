//! Commands work on the main thread, which by default gets an eighth of the stack on Windows that it gets elsewhere.

fn main() {
    println!("cargo::rerun-if-changed=server/build.rs");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|it| it == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
