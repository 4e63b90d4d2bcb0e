//! Sends a request again after it has failed.

use crate::Batch;
use crate::request::Mode;
use std::pin::pin;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant, SystemTime};
use tokio_util::sync::CancellationToken;
use voiden_ls_analysis::record::check_drift;
use voiden_ls_analysis::{Run, View};
use voiden_ls_format::{Code, Problem};
use voiden_ls_model::options::RunOptions;
use voiden_ls_model::{Outcome, Response};
use voiden_ls_project::Environment;

const IDEMPOTENT_METHODS: [&str; 7] = ["GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE", "QUERY"];
/// The longest `Retry-After` that is waited for.
const MAX_REQUESTED_DELAY: Duration = Duration::from_secs(60);

const DEFAULT_DELAY: Duration = Duration::from_secs(1);

/// How a section that has failed is tried again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Retry {
    /// How many attempts may follow the first.
    pub times: u32,
    pub delay: Option<Duration>,
    /// Also repeat a request that may take effect twice.
    pub any_method: bool,
}

impl Retry {
    /// The section's own options over the caller's. A `retry` that is only inherited or linked was not written with this
    /// request in mind, so it does not repeat a POST.
    pub(crate) fn for_section(self, options: &RunOptions, view: &View) -> Self {
        Self {
            times: options.retries.unwrap_or(self.times),
            delay: options.retry_delay.or(self.delay),
            any_method: self.any_method || options.retry_span.is_some_and(|span| view.sources.is_own(span)),
        }
    }

    /// A section that could not be sent would only fail in the same way again.
    fn applies_to(&self, outcome: &Outcome) -> bool {
        let was_sent = || outcome.response.is_some() || outcome.has_problem(Code::RequestFailed);
        !outcome.is_success()
            && (self.any_method || IDEMPOTENT_METHODS.contains(&outcome.first_method.as_str()))
            && was_sent()
    }

    fn delay_after(&self, outcome: &Outcome) -> Duration {
        let requested = outcome.response.as_ref().and_then(requested_delay);
        requested.unwrap_or_default().min(MAX_REQUESTED_DELAY).max(self.delay.unwrap_or(DEFAULT_DELAY))
    }
}

/// A date counts from the server's own clock, where it shows that.
fn requested_delay(response: &Response) -> Option<Duration> {
    let requested = response.header("retry-after")?;
    if let Ok(seconds) = requested.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let server_time = response.header("date").and_then(|date| httpdate::parse_http_date(&date).ok());
    httpdate::parse_http_date(&requested).ok()?.duration_since(server_time.unwrap_or_else(SystemTime::now)).ok()
}

impl Batch<'_> {
    /// Sends the section until it passes or may not be tried again. Only the last finished attempt counts, also once
    /// `cancelled`, since the clean-up needs its captures. Nothing comes back if none has finished.
    pub(crate) async fn attempts(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        options: &RunOptions,
        cancelled: &CancellationToken,
    ) -> Option<Run> {
        if self.options.dry_run {
            return Some(Run::new(view, index, self.outcome(view, index, environment, Mode::Preview).await));
        }
        if !options.delay.is_zero() {
            self.show_progress(format!("waiting for {:?}", options.delay));
            cancelled.run_until_cancelled(tokio::time::sleep(options.delay)).await?;
        }
        let (retry, started, mut retries) = (self.options.retry.for_section(options, view), Instant::now(), 0);
        let mut outcome = self.attempt(view, index, environment, cancelled).await?;
        while retries < retry.times && retry.applies_to(&outcome) {
            self.show_progress(format!("attempt {} of {}: {}", retries + 1, retry.times + 1, outcome.summary()));
            cancelled.run_until_cancelled(tokio::time::sleep(retry.delay_after(&outcome))).await;
            // A cancellation has to be noticed even where no pause is asked for.
            tokio::task::yield_now().await;
            if self.is_stopped() && !options.is_cleanup {
                break;
            }
            let Some(next) = self.attempt(view, index, environment, cancelled).await else { break };
            outcome = next;
            retries += 1;
        }
        if self.options.compare && outcome.response.is_some() {
            let section = &view.sections[index];
            match view.recorded(section).and_then(|it| it.node.as_deref()) {
                Some(recorded) => check_drift(recorded, environment, &mut outcome),
                None => outcome.add_problem(Problem::warning(
                    Code::ResponseDrifted,
                    section.head,
                    "it has no record to compare with",
                )),
            }
        }
        let mut run = Run::new(view, index, outcome);
        (run.retries, run.elapsed) = (retries, started.elapsed());
        Some(run)
    }

    /// Nothing comes back if it is cancelled, but for a stream that somebody follows, which keeps its events.
    async fn attempt(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        cancelled: &CancellationToken,
    ) -> Option<Outcome> {
        let watch = self.options.stream_watch.clone();
        let mut outcome = pin!(self.outcome(view, index, environment, Mode::Send));
        if let Some(finished) = cancelled.run_until_cancelled(&mut outcome).await {
            return Some(finished);
        }
        watch.filter(|watch| watch.is_open.load(Ordering::Relaxed))?.stop.notify_one();
        Some(outcome.await)
    }
}
