//! Asks a server to describe its services and types.

use super::frames::{FrameReader, UNIMPLEMENTED};
use super::{open, pool};
use crate::failure::{Failure, address};
use crate::protocols::Link;
use crate::protocols::events::deadline_after;
use prost_reflect::DescriptorPool;
use prost_reflect::prost::{self, Message};
use prost_reflect::prost_types::FileDescriptorProto;
use std::collections::HashSet;
use voiden_ls_format::{Problem, quoted_list};
use voiden_ls_model::Request;

const VERSIONS: [&str; 2] = ["v1", "v1alpha"];
/// These two limits are for all that is learnt in one call.
const MAX_FILES: usize = 1000;
const MAX_MIB: usize = 32;

/// The parts of `grpc/reflection/v1/reflection.proto` that are used.
#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Question {
    #[prost(string, optional, tag = "3")]
    file_by_filename: Option<String>,
    #[prost(string, optional, tag = "4")]
    file_containing_symbol: Option<String>,
    #[prost(string, optional, tag = "7")]
    list_services: Option<String>,
}

/// A `ServerReflectionResponse`, as far as it is read.
#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Answer {
    #[prost(message, optional, tag = "4")]
    files: Option<Files>,
    #[prost(message, optional, tag = "6")]
    services: Option<Services>,
}

/// A `FileDescriptorResponse`.
#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Files {
    #[prost(bytes = "vec", repeated, tag = "1")]
    all: Vec<Vec<u8>>,
}

/// A `ListServiceResponse`.
#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Services {
    #[prost(message, repeated, tag = "1")]
    all: Vec<Service>,
}

/// A `ServiceResponse`.
#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Service {
    #[prost(string, tag = "1")]
    name: String,
}

/// The conversation with a server's reflection service during one call.
pub(super) struct Reflection {
    /// The section's request, before it is aimed at a method.
    request: Request,
    /// The versions of the protocol that the server may still turn out to speak.
    versions: &'static [&'static str],
    /// The files that the server has sent, or has been asked for.
    seen: HashSet<String>,
    bytes: usize,
}

impl Reflection {
    pub(super) fn new(request: &Request) -> Self {
        Self { request: request.clone(), versions: &VERSIONS, seen: HashSet::new(), bytes: 0 }
    }

    /// Asks for the schema of a service. Of several services with this name, that in `package` counts.
    pub(super) async fn describe(
        &mut self,
        service: &str,
        package: Option<&str>,
        link: &mut Link<'_>,
    ) -> Result<DescriptorPool, Problem> {
        let listing = self.ask(&Question { list_services: Some("*".to_owned()), ..Question::default() }, link).await?;
        let names: Vec<String> = listing.services.unwrap_or_default().all.into_iter().map(|it| it.name).collect();
        let in_package = package.and_then(|package| names.iter().find(|name| **name == format!("{package}.{service}")));
        let Some(name) = in_package.or_else(|| names.iter().find(|name| super::is_named(name, service))) else {
            let help = format!("it has {}", quoted_list(&names));
            return Err(Failure::new(format!("the server has no service `{service}`"), help).at(link.place));
        };
        let files = self.files_for(name, link).await?;
        pool::extended(&DescriptorPool::new(), files).map_err(|reason| unusable(&reason, link))
    }

    /// The file that defines `symbol` and all that it imports, apart from files that were given before.
    pub(super) async fn files_for(
        &mut self,
        symbol: &str,
        link: &mut Link<'_>,
    ) -> Result<Vec<FileDescriptorProto>, Problem> {
        let mut files = Vec::new();
        let mut wanted: Vec<String> = Vec::new();
        let mut question = Question { file_containing_symbol: Some(symbol.to_owned()), ..Question::default() };
        loop {
            for encoded in self.ask(&question, link).await?.files.unwrap_or_default().all {
                let file = pool::decode_file(&encoded).map_err(|reason| unusable(&reason, link))?;
                if self.seen.insert(file.name().to_owned()) {
                    self.bytes += encoded.len();
                    wanted.extend(file.dependency.iter().cloned());
                    files.push(file);
                }
            }
            // An import that the server lacks does no harm unless one of its types is used.
            self.seen.extend(question.file_by_filename);
            if self.seen.len() > MAX_FILES || self.bytes > MAX_MIB << 20 {
                let reason = format!("its description is over the limit of {MAX_FILES} files or {MAX_MIB} MiB");
                return Err(unusable(&reason, link));
            }
            wanted.retain(|name| !self.seen.contains(name));
            let Some(name) = wanted.pop() else { return Ok(files) };
            question = Question { file_by_filename: Some(name), ..Question::default() };
        }
    }

    async fn ask(&mut self, question: &Question, link: &mut Link<'_>) -> Result<Answer, Problem> {
        while let [version, older @ ..] = self.versions {
            let mut request = self.request.clone();
            let path = format!("grpc.reflection.{version}.ServerReflection/ServerReflectionInfo");
            super::aim(&mut request, &path, vec![question.encode_to_vec()]);
            let deadline = deadline_after(link.wire.time_limit(&request));
            let (mut head, live) = open(&mut request, link).await?;
            let mut reader = FrameReader::new(&head, live);
            let message =
                tokio::time::timeout_at(deadline, reader.next()).await.map_err(|_| unusable("timed out", link))?;
            if let Some(message) = message.map_err(|it| it.at(link.place))? {
                return Answer::decode(message).map_err(|error| unusable(&error.to_string(), link));
            }
            if let Some(status) = reader.finish(&mut head).filter(|status| status.code != UNIMPLEMENTED) {
                return Err(unusable(&format!("{} {}", status.name, status.details), link));
            }
            self.versions = older;
        }
        Err(unusable("it is not offered", link))
    }
}

fn unusable(reason: &str, link: &Link<'_>) -> Problem {
    let message = format!("server reflection at {} failed: {reason}", address(&link.request.url));
    Failure::new(message, "name a proto file as the `filePath` of the `proto` child").at(link.place)
}
