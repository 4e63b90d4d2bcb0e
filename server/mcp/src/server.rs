//! Routes MCP's requests, whatever the transport.

use crate::budget::{self, CONTENT_BYTES};
use crate::guides;
use crate::http::Handles;
use crate::published::{self, Published};
use crate::tools::{self, Call, Reply, TOOLS, ToolEntry};
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use std::fmt::Display;
use std::sync::Arc;
use voiden_ls_runner::Runner;
use voiden_ls_store::jobs;

const INSTRUCTIONS: &str = r#"Authors and runs the API requests in Voiden .void files, on the text that the person's editor shows, unsaved edits included: use these tools on them, not your own. If list_environments has several, use the one that the person has selected, or ask. Read and edit with form: "short", which is like .http:

### Create an order
@auth bearer token={{process.token}}
POST {{BASE_URL}}/orders
X-Trace: 1

{"item": "tea"}

?? status equals 201
?? body.lines[*].sku exists
@capture order_id = body.id

Later sections use {{process.order_id}}. Write a whole suite in one edit_document, then run_request; record only if asked. Secrets show as {{NAME}}, *** or <secret-N>. The resources are guides to the format."#;

pub(crate) struct Server {
    pub(crate) runner: Arc<Runner>,
    /// Over HTTP, what finds and saves the session of a call.
    pub(crate) handles: Option<Arc<Handles>>,
    pub(crate) published: Option<Published>,
}

type Context = RequestContext<RoleServer>;

impl Server {
    fn tools(&self) -> impl Iterator<Item = &'static ToolEntry> {
        let is_read_only = self.runner.session.settings().read_only;
        TOOLS.iter().filter(move |tool| self.has_fixed_tools() && !(is_read_only && tool.writes()))
    }

    fn has_fixed_tools(&self) -> bool {
        self.published.as_ref().is_none_or(Published::has_fixed_tools)
    }

    fn handles_for(&self, context: &Context) -> Option<&Handles> {
        self.handles.as_deref().filter(|_| Handles::are_needed(context))
    }

    /// Answers a request that is no tool call. `rmcp` has given it a task of its own.
    async fn read<T>(
        &self,
        name: &'static str,
        answer: impl Future<Output = Result<T, ErrorData>>,
    ) -> Result<T, ErrorData> {
        let answer = jobs::request(name, self.runner.session.root(), answer).await;
        answer.map_err(|panicked| ErrorData::internal_error(panicked.to_string(), None))?
    }

    async fn list(&self, context: &Context) -> Vec<Tool> {
        let mut tools: Vec<Tool> = self.tools().map(|tool| (tool.describe)()).collect();
        if self.handles_for(context).is_some() {
            for tool in &mut tools {
                Handles::describe_in(tool);
            }
        }
        if let Some(published) = &self.published {
            let published = published.list().await;
            tools.retain(|fixed| published.iter().all(|tool| tool.name != fixed.name));
            tools.extend(published);
        }
        tools
    }

    /// Without a fixed `tool`, the name is looked for among the published ones.
    async fn call(
        &self,
        tool: Option<&ToolEntry>,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResult, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let is_replaced = match self.published.as_ref().zip(tool) {
            Some((published, tool)) => published.replaces(tool.name).await,
            None => false,
        };
        let Some(tool) = tool.filter(|_| !is_replaced) else {
            let unknown = || ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None);
            let call = self.published.as_ref().ok_or_else(unknown)?.call(&request.name, arguments);
            return context.ct.run_until_cancelled(call).await.flatten().ok_or_else(unknown);
        };
        let answer = async {
            match &self.handles {
                Some(handles) => handles.call(tool, &self.runner, context, arguments).await,
                None => (tool.call)(Call::new(&self.runner, context), arguments).await,
            }
        };
        let answer = match tool.cleans_up() {
            true => Some(answer.await).filter(|_| !context.ct.is_cancelled()),
            false => context.ct.run_until_cancelled(answer).await,
        };
        Ok(match answer.ok_or_else(|| ErrorData::internal_error("cancelled", None))? {
            Ok(reply) => Reply::into_result(reply),
            Err(error) => failure(&error),
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().enable_resources().build();
        if let Some(tools) = &mut capabilities.tools {
            tools.list_changed = self.published.as_ref().map(|_| true);
        }
        capabilities.resources.take_if(|_| !self.has_fixed_tools());
        let mut instructions = if self.has_fixed_tools() { INSTRUCTIONS } else { published::INSTRUCTIONS }.to_owned();
        if let Some(notice) = tools::unshared_notice(&self.runner.session) {
            instructions = format!("{notice} Otherwise: {instructions}");
        }
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("voiden-ls", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions)
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if let Some(published) = &self.published {
            published.announce_changes_to(context.peer);
        }
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.published.as_ref().map(|_| SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        if let Some(published) = &self.published {
            published.announce_changes_in(&subscription).await;
        }
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        self.read("tools/list", async { Ok(ListToolsResult::with_all_items(self.list(&context).await)) }).await
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools().find(|tool| tool.name == request.name);
        // Any other name is the caller's own text, which does not belong in the log.
        let name = tool.map_or("tools/call", |tool| tool.name);
        let result =
            jobs::request(name, self.runner.session.root(), Box::pin(self.call(tool, request, &context))).await;
        Ok(result.unwrap_or_else(|panicked| Ok(failure(&panicked)))?.into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        let guides = if self.has_fixed_tools() {
            self.read("resources/list", async { guides::list(&self.runner.session) }).await?
        } else {
            Vec::new()
        };
        Ok(ListResourcesResult::with_all_items(guides))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let guide = self.read("resources/read", async { guides::read(&self.runner.session, &request.uri) }).await?;
        Ok(ReadResourceResult::new(vec![guide]).into())
    }
}

fn failure(reason: &dyn Display) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(budget::shortened(&reason.to_string(), CONTENT_BYTES))])
}
