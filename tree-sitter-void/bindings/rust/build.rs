fn main() {
    let sources = ["src/parser.c", "src/scanner.c"];
    cc::Build::new()
        .std("c11")
        .flag_if_supported("-Wno-unused-but-set-variable")
        .include("src")
        .files(sources)
        .compile("tree-sitter-voiden");
    for source in sources {
        println!("cargo:rerun-if-changed={source}");
    }
}
