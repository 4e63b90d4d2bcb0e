//! What is known of a third-party plugin without running it, and the roles that this gives its blocks.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;
use voiden_ls_format::catalog::{self, BlockType};
use voiden_ls_format::{Node, Text};

/// From the project's root.
pub const PLUGIN_LOCK_FILE: &str = ".voiden/plugins.lock";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct InstalledPlugin {
    pub id: String,
    pub version: String,
    /// Of its runner.
    pub sha256: String,
    pub blocks: BTreeSet<String>,
    pub containers: Vec<Container>,
    /// It has a handler that builds requests.
    pub builds: bool,
}

/// A block type that is a section's request, and where its address is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    #[serde(rename = "type")]
    kind: String,
    url_type: String,
    method_type: Option<String>,
    default_method: Option<String>,
}

impl InstalledPlugin {
    /// A built-in block type is never taken over.
    pub fn owns(&self, block: &Node) -> bool {
        let is_stamped = || block.attr("pluginId").is_some_and(|id| id.value == self.id);
        catalog::block_type(&block.type_name.value).is_none()
            && (self.blocks.contains(&block.type_name.value) || self.container_of(block).is_some() || is_stamped())
    }

    pub(crate) fn container_of(&self, block: &Node) -> Option<&Container> {
        self.containers.iter().find(|container| block.is_named(&container.kind))
    }

    /// A builder that names no container may make a request out of any of its blocks.
    pub(crate) fn builds_from_any_block(&self) -> bool {
        self.builds && self.containers.is_empty()
    }
}

impl Container {
    pub(crate) fn method_and_url(&self, block: &Node) -> (Text, Text) {
        let text_of = |kind: &str| {
            block
                .children
                .iter()
                .find(|child| child.is_named(kind))
                .map(Node::plain_text)
                .filter(|text| !text.is_empty())
        };
        let here = |text: &str| Text::new(text, block.type_name.span);
        let method = self.default_method.as_deref().map(here).or_else(|| text_of(self.method_type.as_ref()?));
        let method = method.unwrap_or_else(|| here("GET"));
        (Text::new(method.value.to_uppercase(), method.span), text_of(&self.url_type).unwrap_or_else(|| here("")))
    }
}

pub(crate) fn retyped(node: &Node, block_type: &'static BlockType) -> Arc<Node> {
    Arc::new(Node { block_type: Some(block_type), ..node.clone() })
}
