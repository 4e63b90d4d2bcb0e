//! Sends a request again after it has failed.

use crate::{Batch, Observer};
use std::time::{Duration, SystemTime};
use voiden_ls_analysis::View;
use voiden_ls_format::Code;
use voiden_ls_model::{Outcome, Response};
use voiden_ls_project::Environment;

const IDEMPOTENT_METHODS: [&str; 7] = ["GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE", "QUERY"];
/// The longest `Retry-After` that is waited for.
const MAX_REQUESTED_DELAY: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Default)]
pub struct Retry {
    /// Besides the first attempt.
    pub times: u32,
    pub delay: Duration,
    /// Also repeat a request that may take effect twice.
    pub any_method: bool,
}

impl Retry {
    /// A section that could not be sent would only fail in the same way again.
    fn applies_to(&self, outcome: &Outcome) -> bool {
        let was_sent = || outcome.response.is_some() || outcome.has_problem(Code::RequestFailed);
        !outcome.is_success()
            && (self.any_method || IDEMPOTENT_METHODS.contains(&outcome.first_method.as_str()))
            && was_sent()
    }

    fn delay_after(&self, outcome: &Outcome) -> Duration {
        let requested = outcome.response.as_ref().and_then(requested_delay);
        requested.unwrap_or_default().min(MAX_REQUESTED_DELAY).max(self.delay)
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
    /// The last attempt's outcome, and the number of attempts before it. What those captured is dropped.
    pub(crate) async fn attempt(
        &mut self,
        view: &View,
        index: usize,
        environment: &Environment,
        observer: &dyn Observer,
    ) -> (Outcome, u32) {
        let retry = self.options.retry;
        let mut retries = 0;
        loop {
            let outcome = self.outcome(view, index, environment).await;
            if retries == retry.times || !retry.applies_to(&outcome) {
                return (outcome, retries);
            }
            tokio::time::sleep(retry.delay_after(&outcome)).await;
            if !observer.wants_more() {
                return (outcome, retries);
            }
            retries += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_lengthens_the_pause_to_a_minute_at_most() {
        let retry = Retry { delay: Duration::from_secs(2), ..Retry::default() };
        let seconds_after = |requested: &str| {
            let (mut outcome, mut response) = (Outcome::default(), Response::default());
            response.headers.push(("date".to_owned(), "Sun, 06 Nov 1994 08:49:00 GMT".to_owned()));
            response.headers.push(("retry-after".to_owned(), requested.to_owned()));
            outcome.response = Some(response);
            retry.delay_after(&outcome).as_secs()
        };
        assert_eq!(["1", "30", "18446744073709551615", "soon"].map(seconds_after), [2, 30, 60, 2]);
        let dates =
            ["Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:09 GMT", "Sat, 05 Nov 1994 00:00:00 GMT"];
        assert_eq!(dates.map(seconds_after), [37, 9, 2]);
    }
}
