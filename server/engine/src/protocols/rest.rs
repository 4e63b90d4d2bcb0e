//! Plain HTTP. A response that is an event stream is read as one.

use super::Link;
use super::events::Events;
use super::sse::EventReader;
use crate::http::BodyState;
use std::time::Instant;
use voiden_ls_format::Problem;
use voiden_ls_model::{Request, Response};

pub(super) fn shape(request: &mut Request) {
    // A server that compresses a stream holds its events back.
    if request.header("accept").is_some_and(|types| types.contains("text/event-stream")) {
        request.default_header("Accept-Encoding", "identity");
    }
}

pub(super) async fn send(link: &mut Link<'_>) -> Result<Response, Problem> {
    let started = Instant::now();
    let (head, live) = match link.wire.exchange(link.request, link.scheme.as_deref_mut(), link.place).await? {
        (response, BodyState::Read) => return Ok(response),
        (head, BodyState::Open(live)) => (head, *live),
        (response, BodyState::Failed(failure)) => {
            link.fail(failure.after_status(response.status));
            return Ok(response);
        }
    };
    if !head.is_event_stream() {
        return link.wire.finish(link.request, head, live, started).await.map_err(|it| it.at(link.place));
    }
    let mut reader = match EventReader::new(&head, live) {
        Ok(reader) => reader,
        Err(failure) => {
            link.fail(failure);
            return Ok(head);
        }
    };
    let mut events = Events::start(link, &head);
    while let Some(event) = events.wait_for(reader.next()).await {
        events.add_data(&event.data, &[("event", Some(event.name.into())), ("id", event.id.map(Into::into))], link);
    }
    Ok(events.finish(head, Default::default(), link))
}
