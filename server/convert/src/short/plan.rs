//! Reads a request in the notation that the short form shares with `.http` files, for their importer.

use super::parse::{self, texts::Within};
use super::piece::{Entry, Form, Piece};
use voiden_ls_format::{Kind, Span, Text};
use voiden_ls_model::auth::Auth;
use voiden_ls_model::plan::protocol::{GraphQl, WebSocket};
use voiden_ls_model::plan::{Body, Pair, Plan, Protocol};

/// Spells a body so that none of its lines is read as syntax.
pub(crate) fn body_text(body: &str) -> String {
    Within::Body.write(body)
}

/// The request, and why each line that is not part of it could not be read.
pub(crate) fn read_plan(text: &str) -> (Plan, Vec<String>) {
    let (mut plan, mut errors) = (Plan::default(), Vec::new());
    for piece in parse::section(text) {
        errors.extend(add(&piece, &mut plan).err());
    }
    (plan, errors)
}

fn add(piece: &Piece, plan: &mut Plan) -> Result<(), String> {
    let text = |index| Text::new(piece.value(index), Span::default());
    let rows = piece.rows.iter().map(pair);
    match piece.form {
        Form::Block(Kind::Request) => (plan.method, plan.url) = (text(0), text(1)),
        Form::Block(Kind::GraphQl) => {
            (plan.url, plan.protocol) = (text(0), Protocol::GraphQl(GraphQl { query: text(1), operation_name: None }));
        }
        Form::Block(Kind::Socket) if piece.value(0).starts_with("WS") => {
            let socket = WebSocket { is_secure: piece.value(0) == "WSS", later_frames: Vec::new() };
            (plan.url, plan.protocol) = (text(1), Protocol::WebSocket(socket));
        }
        Form::Block(Kind::Headers) => plan.headers.extend(rows),
        Form::Block(Kind::Options) => plan.options.extend(rows),
        Form::Block(Kind::Auth) => {
            plan.auth = Some(Auth::new(piece.value(0), rows.collect()).map_err(|it| it.message)?);
        }
        Form::Block(Kind::Multipart) => plan.body = Body::Multipart(rows.collect()),
        Form::Block(Kind::FileBody) => plan.body = Body::File(text(0)),
        Form::Block(Kind::JsonBody | Kind::GraphQlVariables) => plan.body = Body::of_text(piece.value(0)),
        Form::Block(Kind::XmlBody | Kind::YamlBody) => {
            plan.body = Body::Text { text: text(0), content_type: "text/plain".to_owned() };
        }
        Form::Prose => {}
        Form::Unapplied => return Err(piece.value(1).to_owned()),
        Form::Block(_) | Form::Opaque => return Err("it is no HTTP, GraphQL or WebSocket request".to_owned()),
    }
    Ok(())
}

fn pair(row: &Entry) -> Pair {
    if row.is_upload { Pair::of_file(row.value(0), row.value(1)) } else { Pair::new(row.value(0), row.value(1)) }
}
