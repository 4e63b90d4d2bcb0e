//! Asks a server for the description of a service.

use super::frames::{self, Reader, UNIMPLEMENTED};
use super::open;
use crate::http::{Failure, address};
use crate::protocols::Link;
use crate::protocols::events::deadline_after;
use prost_reflect::prost::{self, Message};
use prost_reflect::prost_types::FileDescriptorProto;
use prost_reflect::{DescriptorError, DescriptorPool};
use std::collections::HashMap;
use voiden_ls_format::{Problem, quoted_list};

const VERSIONS: [&str; 2] = ["v1", "v1alpha"];
const MAX_FILES: usize = 1000;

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

#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Answer {
    #[prost(message, optional, tag = "4")]
    files: Option<Files>,
    #[prost(message, optional, tag = "6")]
    services: Option<Services>,
}

#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Files {
    #[prost(message, repeated, tag = "1")]
    all: Vec<FileDescriptorProto>,
}

#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Services {
    #[prost(message, repeated, tag = "1")]
    all: Vec<Service>,
}

#[derive(Clone, Message)]
#[prost(prost_path = "prost")]
struct Service {
    #[prost(string, tag = "1")]
    name: String,
}

pub(super) async fn describe(service: &str, link: &mut Link<'_>) -> Result<DescriptorPool, Problem> {
    let listing = ask(&Question { list_services: Some("*".to_owned()), ..Question::default() }, link).await?;
    let names: Vec<String> = listing.services.unwrap_or_default().all.into_iter().map(|it| it.name).collect();
    let Some(name) = names.iter().find(|name| super::is_named(name, service)) else {
        let help = format!("it has {}", quoted_list(&names));
        return Err(Failure::new(format!("the server has no service `{service}`"), help).at(link.place));
    };

    let mut files = HashMap::new();
    let mut question = Question { file_containing_symbol: Some(name.clone()), ..Question::default() };
    loop {
        let known = files.len();
        let answer = ask(&question, link).await?;
        files.extend(answer.files.unwrap_or_default().all.into_iter().map(|file| (file.name().to_owned(), file)));
        let missing = files.values().flat_map(|file| &file.dependency).find(|name| !files.contains_key(*name));
        match missing.filter(|_| (known + 1..MAX_FILES).contains(&files.len())) {
            Some(name) => question = Question { file_by_filename: Some(name.clone()), ..Question::default() },
            None => break,
        }
    }
    pool_of(files.into_values().collect()).map_err(|error| unusable(&error.to_string(), link))
}

fn pool_of(mut files: Vec<FileDescriptorProto>) -> Result<DescriptorPool, DescriptorError> {
    let mut pool = DescriptorPool::new();
    // Node's servers list no imports. Each file is then added once it can be, and imports all before it.
    while files.iter().all(|file| file.dependency.is_empty()) {
        let dependency: Vec<String> = pool.files().map(|file| file.name().to_owned()).collect();
        let importing =
            |file: &FileDescriptorProto| FileDescriptorProto { dependency: dependency.clone(), ..file.clone() };
        let added = files.iter().position(|file| pool.add_file_descriptor_proto(importing(file)).is_ok());
        let Some(index) = added else { break };
        files.swap_remove(index);
    }
    pool.add_file_descriptor_protos(files).map(|()| pool)
}

async fn ask(question: &Question, link: &mut Link<'_>) -> Result<Answer, Problem> {
    for version in VERSIONS {
        let mut request = link.request.clone();
        let path = format!("grpc.reflection.{version}.ServerReflection/ServerReflectionInfo");
        super::aim(&mut request, &path, frames::framed([question.encode_to_vec()]));
        let deadline = deadline_after(link.wire.time_limit(&request));
        let (mut head, live) = open(&mut request, link).await?;
        let mut reader = Reader::new(&head, live);
        let message =
            tokio::time::timeout_at(deadline, reader.next()).await.map_err(|_| unusable("timed out", link))?;
        if let Some(message) = message.map_err(|it| it.at(link.place))? {
            return Answer::decode(message).map_err(|error| unusable(&error.to_string(), link));
        }
        if let Some(status) = reader.finish(&mut head).filter(|status| status.code != UNIMPLEMENTED) {
            return Err(unusable(&format!("{} {}", status.name, status.details), link));
        }
    }
    Err(unusable("it is not offered", link))
}

fn unusable(reason: &str, link: &Link<'_>) -> Problem {
    let message = format!("server reflection at {} failed: {reason}", address(&link.request.url));
    Failure::new(message, "name a proto file as the `filePath` of the `proto` child").at(link.place)
}
