//! The operations that no request reaches, as text and as a part of a page.

use crate::html::page_start;
use crate::markup::text;
use crate::style::counted;
use voiden_ls_analysis::coverage::Coverage;

/// How much of some descriptions is reached.
pub struct CoverageReport {
    pub operations: usize,
    /// Each description by its name, with the name and the summary of each operation that is not reached.
    missing: Vec<(String, Vec<(String, String)>)>,
}

impl CoverageReport {
    pub fn of(coverage: &Coverage) -> Self {
        // A description is somebody else's text, and must not steer a terminal.
        let plain = |text: &str| text.replace(char::is_control, " ");
        let mut missing = Vec::new();
        for covered in &coverage.descriptions {
            missing.push((
                plain(&covered.name),
                covered.missing().map(|it| (plain(&it.name()), plain(it.summary()))).collect(),
            ));
        }
        Self { operations: coverage.operation_count(), missing }
    }

    pub fn covered(&self) -> usize {
        self.operations - self.missing.iter().map(|(_, operations)| operations.len()).sum::<usize>()
    }

    pub fn percent(&self) -> f64 {
        if self.operations == 0 { 100.0 } else { 100.0 * self.covered() as f64 / self.operations as f64 }
    }

    fn tally(&self) -> String {
        format!("{} of {} covered ({}%)", self.covered(), counted(self.operations, "operation"), self.percent().floor())
    }

    fn gaps(&self) -> impl Iterator<Item = &(String, Vec<(String, String)>)> {
        self.missing.iter().filter(|(_, operations)| !operations.is_empty())
    }

    pub fn text(&self) -> String {
        let mut lines = String::new();
        for (description, operations) in self.gaps() {
            lines += &format!("No request reaches these of {description}:\n");
            for (name, summary) in operations {
                lines += format!("  {name}  {summary}").trim_end();
                lines.push('\n');
            }
            lines.push('\n');
        }
        lines + &self.tally()
    }

    pub(crate) fn section(&self) -> String {
        let mut html = format!("<h2>Coverage</h2><p>{}</p>\n", self.tally());
        for (description, operations) in self.gaps() {
            html += &format!("<h3>No request reaches these of {}</h3><ul>\n", text(description));
            for (name, summary) in operations {
                html +=
                    &format!("<li><code>{}</code> <span class=\"faint\">{}</span></li>\n", text(name), text(summary));
            }
            html += "</ul>\n";
        }
        html
    }

    pub fn page(&self) -> String {
        format!("{}{}</main></body></html>\n", page_start(&self.tally()), self.section())
    }
}
