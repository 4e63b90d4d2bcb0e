//! Routes MCP's requests, whatever the transport.

use crate::guides;
use crate::http::Handles;
use crate::tools::{Call, Entry, Reply, TOOLS};
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use std::sync::Arc;
use voiden_ls_workspace::Session;

const INSTRUCTIONS: &str = "Authors and runs the API requests in Voiden .void files, on the text that the person's editor \
    shows, unsaved edits included: use these tools on them, not your own. List files and requests; list environments and ask \
    the person if there are several; add_request or edit_document; run_request; inspect, repair and run again; write_result \
    if asked to record. Secrets show as {{NAME}}, *** or <secret-N>. The resources are guides to the format.";

pub(crate) struct Server {
    pub(crate) session: Arc<Session>,
    /// Over HTTP, for the revisions that have no sessions.
    pub(crate) handles: Option<Arc<Handles>>,
}

type Context = RequestContext<RoleServer>;

impl Server {
    fn tools(&self) -> impl Iterator<Item = &'static Entry> {
        let is_read_only = self.session.settings().read_only;
        TOOLS.iter().filter(move |tool| !(is_read_only && tool.writes()))
    }

    fn handles_for(&self, context: &Context) -> Option<&Handles> {
        self.handles.as_deref().filter(|_| Handles::are_needed(context))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("voiden-ls", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools: Vec<Tool> = self.tools().map(|tool| (tool.describe)()).collect();
        if self.handles_for(&context).is_some() {
            tools.iter_mut().for_each(Handles::describe_in);
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools().find(|tool| tool.name == request.name);
        let tool =
            tool.ok_or_else(|| ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None))?;
        let arguments = request.arguments.unwrap_or_default();
        let answer = async {
            match self.handles_for(&context) {
                Some(handles) => handles.call(tool, &self.session, &context, arguments).await,
                None => (tool.call)(Call { session: &self.session, context: &context }, arguments).await,
            }
        };
        let answer = context.ct.run_until_cancelled(answer).await;
        Ok(match answer.ok_or_else(|| ErrorData::internal_error("cancelled", None))? {
            Ok(reply) => Reply::into_result(reply),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
        .into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(guides::list(&self.session)?))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(ReadResourceResult::new(vec![guides::read(&self.session, &request.uri)?]).into())
    }
}
