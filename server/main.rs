fn main() -> std::process::ExitCode {
    voiden_ls_cli::main()
}
