//! Holds back the end of the input until every request has its reply. `rmcp` alone would wait only a few seconds.

use rmcp::RoleServer;
use rmcp::model::{ClientNotification, ClientRequest, JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use std::collections::HashSet;
use tokio::io::{AsyncRead, AsyncWrite};

/// A transport that reports the end of its input only once every request is answered.
struct DrainingTransport<T> {
    inner: T,
    unanswered: HashSet<RequestId>,
    has_ended: bool,
}

pub(crate) fn answering_everything(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
) -> impl Transport<RoleServer, Error = std::io::Error> + 'static {
    let (input, output) = crate::lines::adapt(input, output);
    DrainingTransport {
        inner: AsyncRwTransport::new_server(input, output),
        unanswered: HashSet::new(),
        has_ended: false,
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for DrainingTransport<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let message = if self.has_ended { None } else { self.inner.receive().await };
        match &message {
            // A subscription lasts as long as the input does.
            Some(JsonRpcMessage::Request(it)) if matches!(it.request, ClientRequest::SubscriptionsListenRequest(_)) => {
            }
            Some(JsonRpcMessage::Request(request)) => drop(self.unanswered.insert(request.id.clone())),
            Some(JsonRpcMessage::Notification(sent)) => {
                if let ClientNotification::CancelledNotification(cancelled) = &sent.notification {
                    self.unanswered.retain(|id| Some(id) != cancelled.params.request_id.as_ref());
                }
            }
            Some(_) => {}
            None => self.has_ended = true,
        }
        if self.has_ended && !self.unanswered.is_empty() {
            // The service drops this future to send each reply, and then asks again.
            std::future::pending::<()>().await;
        }
        message
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.inner.close()
    }
}
