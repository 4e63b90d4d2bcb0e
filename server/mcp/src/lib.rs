//! The MCP server. Each tool is one file, and a thin layer over the workspace.

mod tools;
mod transport;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use voiden_ls_workspace::{Client, Role, Session, Workspace};

const INSTRUCTIONS: &str = "Runs the API requests in Voiden .void files, on the same text that the person's editor shows, \
    unsaved edits included. List files and requests; list environments and ask the person if there are several; run; then \
    record a run with write_result if asked to. Never write a response block yourself. Secrets show as {{NAME}} or ***.";

struct Server {
    session: Session,
}

/// Serves one agent until it leaves.
pub async fn serve(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
    workspace: Arc<Workspace>,
    client: Client,
) {
    let server = Server { session: Session::new(workspace, Role::Agent, client) };
    match server.serve(transport::answering_everything(input, output)).await {
        Ok(service) => drop(service.waiting().await),
        Err(error) => eprintln!("voiden-ls: an MCP client left without a session: {error}"),
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("voiden-ls", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::TOOLS.iter().map(|tool| (tool.describe)()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::TOOLS.iter().find(|tool| tool.name == request.name);
        let tool =
            tool.ok_or_else(|| ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None))?;
        let result =
            context.ct.run_until_cancelled((tool.call)(&self.session, request.arguments.unwrap_or_default())).await;
        Ok(result.ok_or_else(|| ErrorData::internal_error("cancelled", None))?.into())
    }
}
