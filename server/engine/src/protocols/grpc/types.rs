//! The message types that an `Any` may name: those of the schema, the well-known ones, and those that the server describes.

use super::pool;
use super::reflection::Reflection;
use crate::protocols::Link;
use prost_reflect::prost_types::FileDescriptorProto;
use prost_reflect::{DescriptorPool, MessageDescriptor};
use serde_json::Value;
use std::collections::HashSet;
use std::time::{Duration, Instant};

const MAX_LOOKUPS: usize = 100;
/// The time for all look-ups of a call. An answer can be shown without its types, so a slow server need not hold it up.
const LOOKUP_TIME: Duration = Duration::from_secs(10);

/// The message types that are known in a call, and the way to ask for more.
pub(super) struct Types {
    pool: DescriptorPool,
    /// The way to ask the server, until it has failed to answer.
    reflection: Option<Reflection>,
    looked_up: HashSet<String>,
    time_left: Duration,
}

/// The name of the type in a URL: `type.googleapis.com/shop.Item` names `shop.Item`.
pub(super) fn name_in(type_url: &str) -> &str {
    type_url.rsplit('/').next().unwrap_or(type_url)
}

impl Types {
    pub(super) fn new(pool: DescriptorPool, reflection: Reflection) -> Self {
        Self { pool, reflection: Some(reflection), looked_up: HashSet::new(), time_left: LOOKUP_TIME }
    }

    pub(super) fn get(&self, name: &str) -> Option<MessageDescriptor> {
        self.pool.get_message_by_name(name)
    }

    /// Looks for the types that the `@type` members in a message to be sent name.
    pub(super) async fn look_up_in(&mut self, message: &Value, link: &mut Link<'_>) {
        let mut pending = vec![message];
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.values()),
                _ => {}
            }
            if let Some(type_url) = value.get("@type").and_then(Value::as_str) {
                self.look_up(name_in(type_url), link).await;
            }
        }
    }

    /// Looks for a type, at most once. True if it is known afterwards.
    pub(super) async fn look_up(&mut self, name: &str, link: &mut Link<'_>) -> bool {
        if self.get(name).is_none() && self.looked_up.len() < MAX_LOOKUPS && self.looked_up.insert(name.to_owned()) {
            let files = self.files_for(name, link).await;
            if !files.is_empty()
                && let Ok(pool) = pool::extended(&self.pool, files)
            {
                self.pool = pool;
            }
        }
        self.get(name).is_some()
    }

    async fn files_for(&mut self, name: &str, link: &mut Link<'_>) -> Vec<FileDescriptorProto> {
        if let Some(well_known) = DescriptorPool::global().get_message_by_name(name) {
            let (mut files, mut pending) = (Vec::new(), vec![well_known.parent_file()]);
            while let Some(file) = pending.pop() {
                pending.extend(file.dependencies());
                if !files.contains(file.file_descriptor_proto()) {
                    files.push(file.file_descriptor_proto().clone());
                }
            }
            return files;
        }
        let Some(reflection) = &mut self.reflection else { return Vec::new() };
        let started = Instant::now();
        let described = tokio::time::timeout(self.time_left, reflection.files_for(name, link)).await;
        self.time_left = self.time_left.saturating_sub(started.elapsed());
        match described {
            Ok(Ok(files)) => files,
            _ => {
                self.reflection = None;
                Vec::new()
            }
        }
    }
}
