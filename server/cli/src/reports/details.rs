//! The flags that say how much of each request is printed.

use clap::Args;
use voiden_ls_reports::Verbosity;

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Details {
    /// Print each request as it was sent; a failed one always is
    #[arg(long)]
    pub(crate) show_req: bool,
    /// Print each response's headers and body
    #[arg(long)]
    pub(crate) show_res: bool,
    /// Print passed assertions, and what scripts log
    #[arg(long)]
    pub(crate) verbose: bool,
}

impl Details {
    pub(crate) fn is_any(self) -> bool {
        self.show_req || self.show_res || self.verbose
    }
}

impl From<Details> for Verbosity {
    fn from(Details { show_req, show_res, verbose }: Details) -> Self {
        Self { requests: show_req, responses: show_res, passes_and_logs: verbose }
    }
}
