//! A shop with a login and orders, kept in memory.

use bytes::Bytes;
use http::{Method, Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::net::TcpListener;
use voiden_ls_format::compose::new_uid;

const PASSWORD: &str = "open-sesame";
/// An id beyond 2^53, where tools that read JSON numbers as floats lose digits.
const FIRST_ORDER_ID: u64 = 9_007_199_254_740_993;
const MAX_BODY_BYTES: usize = 1 << 16;

struct Shop {
    token: String,
    orders: Mutex<Vec<Value>>,
}

pub(super) async fn serve(listener: TcpListener) {
    let shop = Arc::new(Shop { token: new_uid(), orders: Mutex::default() });
    while let Ok((stream, _)) = listener.accept().await {
        let shop = Arc::clone(&shop);
        let service = hyper::service::service_fn(move |request| answer(Arc::clone(&shop), request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

async fn answer(shop: Arc<Shop>, request: Request<Incoming>) -> http::Result<Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let body = Limited::new(body, MAX_BODY_BYTES).collect().await.map(|it| it.to_bytes()).unwrap_or_default();
    let is_logged_in =
        head.headers.get(header::AUTHORIZATION).is_some_and(|it| *it == format!("Bearer {}", shop.token));
    let (status, reply) =
        shop.route(&head.method, head.uri.path(), is_logged_in, &serde_json::from_slice(&body).unwrap_or_default());
    Response::builder().status(status).header(header::CONTENT_TYPE, "application/json").body(reply.to_string().into())
}

impl Shop {
    fn route(&self, method: &Method, path: &str, is_logged_in: bool, body: &Value) -> (StatusCode, Value) {
        let refusal = |status, reason| (status, json!({ "error": reason }));
        let mut orders = self.orders.lock();
        match (method, path) {
            (&Method::POST, "/login") if body["password"] == PASSWORD => {
                (StatusCode::OK, json!({ "token": self.token, "user": body["user"] }))
            }
            (&Method::POST, "/login") => refusal(StatusCode::UNAUTHORIZED, "wrong password"),
            _ if !is_logged_in => refusal(StatusCode::UNAUTHORIZED, "log in first"),
            (&Method::POST, "/orders") if body["item"].is_string() && body["quantity"].is_u64() => {
                let order = json!({ "id": FIRST_ORDER_ID + orders.len() as u64, "item": body["item"], "quantity": body["quantity"] });
                orders.push(order.clone());
                (StatusCode::CREATED, order)
            }
            (&Method::POST, "/orders") => {
                refusal(StatusCode::UNPROCESSABLE_ENTITY, "an order needs an item and a quantity")
            }
            (&Method::GET, "/orders") => (StatusCode::OK, json!(*orders)),
            _ => match orders.iter().find(|order| *method == Method::GET && path == format!("/orders/{}", order["id"]))
            {
                Some(order) => (StatusCode::OK, order.clone()),
                None => refusal(StatusCode::NOT_FOUND, "not found"),
            },
        }
    }
}
