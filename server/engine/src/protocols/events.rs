//! Collects the events of a stream until a limit or the server ends it.
//!
//! They are kept as the text of the body, since a tree of many small events takes twenty times the memory.

use super::Link;
use crate::context::StreamWatch;
use crate::failure::{Failure, address};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::time::{Instant, timeout_at};
use voiden_ls_model::response::EventIndex;
use voiden_ls_model::{Response, Secrets, json_text};

const DEFAULT_MAX_EVENTS: usize = 100;
const DEFAULT_DURATION: Duration = Duration::from_secs(5);
/// Stands for no limit, and cannot overflow a clock.
const FOR_EVER: Duration = Duration::from_secs(365 * 86_400);
pub(super) const MAX_EVENT: usize = 16 << 20;
const MAX_STREAM: usize = 64 << 20;
const SHOWN_ONE_BY_ONE: usize = 100;
const SHOWING_PAUSE: Duration = Duration::from_millis(100);
/// How many events a viewer gets as they come. It has the rest once the stream has ended.
const MAX_WATCHED: usize = 1000;

/// Why a stream has ended.
enum EndReason {
    Server,
    MaxEvents,
    Duration,
    Cancelled,
    Failed(Failure),
}

/// The events of one stream, while it is being read.
pub(super) struct Events {
    body: String,
    /// Where each event starts in `body`.
    starts: Vec<usize>,
    max_events: usize,
    opened: Instant,
    pub(super) deadline: Instant,
    /// What it means to reach the deadline.
    at_deadline: EndReason,
    ending: Option<EndReason>,
    last_shown: Instant,
    watch: Option<Arc<StreamWatch>>,
    /// Made when the first event is shown, since most streams have nobody who follows them.
    learned: RefCell<Option<Learned>>,
}

/// The run's secrets, with those that the first `count` events have brought.
struct Learned {
    secrets: Secrets,
    count: usize,
}

/// When a limit runs out that starts now. Zero is none.
pub(super) fn deadline_after(limit: Duration) -> Instant {
    Instant::now() + if limit.is_zero() { FOR_EVER } else { limit.min(FOR_EVER) }
}

pub(super) fn oversized() -> Failure {
    Failure::new(format!("a message is larger than the limit of {} MiB", MAX_EVENT >> 20), "ask the server for less")
}

impl Events {
    pub(super) fn start(link: &Link<'_>, head: &Response) -> Self {
        let options = &link.request.options;
        let mut deadline = deadline_after(options.duration.unwrap_or(DEFAULT_DURATION));
        let mut at_deadline = EndReason::Duration;
        if let Some(limit) = options.timeout.or(link.wire.context.timeout).filter(|limit| !limit.is_zero())
            && deadline_after(limit) - head.duration < deadline
        {
            deadline = deadline_after(limit) - head.duration;
            let message = format!("timed out: the stream from {} was open after {limit:?}", address(&link.request.url));
            at_deadline =
                EndReason::Failed(Failure::new(message, "end it sooner with a `duration` or `max_events` row"));
        }
        let watch = link.wire.stream_watch();
        if let Some(watch) = &watch {
            watch.is_open.store(true, Ordering::Relaxed);
        }
        Self {
            watch,
            learned: RefCell::default(),
            body: "{\"events\":[".to_owned(),
            starts: Vec::new(),
            max_events: options.max_events.unwrap_or(DEFAULT_MAX_EVENTS),
            opened: Instant::now(),
            deadline,
            at_deadline,
            ending: None,
            last_shown: Instant::now(),
        }
    }

    /// Awaits the next item. Gives nothing once the stream has ended, for whatever reason.
    pub(super) async fn wait_for<T>(&mut self, next: impl Future<Output = Result<Option<T>, Failure>>) -> Option<T> {
        if self.ending.is_some() {
            return None;
        }
        // A timeout alone would never stop a server that always has more.
        let arrival =
            async { if Instant::now() < self.deadline { timeout_at(self.deadline, next).await.ok() } else { None } };
        let arrived = match &self.watch {
            None => arrival.await,
            Some(watch) => tokio::select! {
                biased;
                () = watch.stop.notified() => {
                    self.at_deadline = EndReason::Cancelled;
                    None
                }
                arrived = arrival => arrived,
            },
        };
        self.ending = Some(match arrived {
            Some(Ok(Some(item))) => return Some(item),
            Some(Ok(None)) => EndReason::Server,
            Some(Err(failure)) => EndReason::Failed(failure),
            None => std::mem::replace(&mut self.at_deadline, EndReason::Duration),
        });
        None
    }

    pub(super) fn end_by_server(&mut self) {
        self.ending = Some(EndReason::Server);
    }

    pub(super) fn is_ended_by_server(&self) -> bool {
        matches!(self.ending, Some(EndReason::Server))
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        if !matches!(self.ending, Some(EndReason::Failed(_))) {
            self.ending = Some(EndReason::Failed(failure));
        }
    }

    /// Adds an event. `data` is kept as JSON if it is JSON, and else as a string.
    pub(super) fn add_data(&mut self, data: &str, members: &[(&str, Option<Value>)], link: &Link<'_>) {
        let is_json = serde_json::from_str::<IgnoredAny>(data).is_ok();
        let data =
            if is_json { json_text::without_lone_surrogates(data.trim()) } else { Value::from(data).to_string() };
        let members = members.iter().filter_map(|(name, value)| Some(format!(",\"{name}\":{}", value.as_ref()?)));
        self.add(&format!("{{\"data\":{data}{}}}", members.collect::<String>()), link);
    }

    /// Adds an event that is a JSON object already.
    pub(super) fn add(&mut self, event: &str, link: &Link<'_>) {
        if self.body.len() + event.len() > MAX_STREAM {
            let message = format!("the events are larger than the limit of {} MiB", MAX_STREAM >> 20);
            return self.fail(Failure::new(message, "take fewer with a `max_events` or `duration` row"));
        }
        if !self.starts.is_empty() {
            self.body.push(',');
        }
        self.starts.push(self.body.len());
        self.body.push_str(event);
        let count = self.starts.len();
        if count == self.max_events {
            self.ending = Some(EndReason::MaxEvents);
        }
        if count <= MAX_WATCHED {
            link.wire.show_event(&|| self.masked(event, link));
        }
        if count <= SHOWN_ONE_BY_ONE || self.last_shown.elapsed() >= SHOWING_PAUSE {
            self.last_shown = Instant::now();
            link.wire.show_progress(&format!("event {count}"), &|| self.masked(event, link));
        }
    }

    /// A token that one event has named stays hidden in the later ones.
    fn masked(&self, event: &str, link: &Link<'_>) -> String {
        let mut learned = self.learned.borrow_mut();
        let learned = learned.get_or_insert_with(|| Learned { secrets: link.wire.secrets.clone(), count: 0 });
        if let Some(&start) = self.starts.get(learned.count) {
            learned.secrets.learn_received(&[&format!("[{}]", &self.body[start..])], []);
            learned.count = self.starts.len();
        }
        learned.secrets.mask().body(event)
    }

    /// Makes the response. `members` follow the events in the body.
    pub(super) fn finish(mut self, head: Response, mut members: Map<String, Value>, link: &mut Link<'_>) -> Response {
        if let Some(watch) = &self.watch {
            watch.is_open.store(false, Ordering::Relaxed);
        }
        let ended_by = match self.ending {
            None | Some(EndReason::Server) => "server",
            Some(EndReason::MaxEvents) => "max_events",
            Some(EndReason::Duration) => "duration",
            Some(EndReason::Cancelled) => "cancel",
            Some(EndReason::Failed(failure)) => {
                link.fail(failure);
                "error"
            }
        };
        members.insert("endedBy".to_owned(), ended_by.into());
        let members = Value::Object(members);
        self.starts.push(self.body.len() + 1);
        self.body.push_str("],");
        self.body.push_str(&members.to_string()[1..]);
        let mut response = Response { duration: head.duration + self.opened.elapsed(), ..head };
        response.set_text(self.body);
        response.events = Some(EventIndex { starts: self.starts, members });
        response
    }
}
