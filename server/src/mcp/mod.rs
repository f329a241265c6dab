//! The Model Context Protocol, over a [`Service`].

pub(crate) mod batch;
mod stdio;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;

use self::stdio::Stdio;
use crate::environment;
use crate::service::{Reply, Service, TIME_LIMIT};
use crate::tool::{Parameter, Tool};
use crate::tools::text::batch::NAME as BATCH;
use magesnap_analysis::{Deadline, Error};
use magesnap_format::STACK_SIZE;

const INSTRUCTIONS: &str = "Answers about one Magento 2 shop, from its merged configuration and \
    scanned code. Trust them over grep: they show what Magento itself would run, each fact with its \
    file:line (`line N` is in the file named just before). Start with magento_explain, and give it every \
    name, label, message and search of your task at once, with `;` between them. Then ask it once more \
    for the names that it showed; two calls are usually enough. `L9` is line 9 of the code above. \
    Class names may be short or partial, \
    and every tool takes the `~` names of the answers. Magento's own rows in long lists are counted; \
    pass the offset shown for them. Text is far shorter than JSON. `area` is global, frontend, \
    adminhtml, crontab, webapi_rest, webapi_soap or graphql; without it an answer shows how the areas \
    differ. magento_batch asks several questions at once.";

/// The calls that may run at once. A cancelled one keeps its turn until it has stopped.
static TURNS: Semaphore = Semaphore::const_new(16);

#[derive(Clone)]
pub struct Handler(pub Arc<Service>);

/// A runtime on which calls can run. The protocol needs one thread, and each call gets its own.
pub fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().thread_stack_size(STACK_SIZE).enable_all().build()
}

/// Serves until the input ends or the process is asked to stop.
pub fn serve_stdio(handler: impl ServerHandler) -> io::Result<()> {
    let runtime = runtime()?;
    // The handshake is answered like any request, so no early or stray message can end the server.
    let served = runtime.block_on(async {
        let stop_request = environment::stop_request()?;
        let server = rmcp::service::serve_directly(handler, Stdio::start(), None);
        tokio::select! {
            ended = server.waiting() => ended.map(drop).map_err(io::Error::other),
            () = stop_request => Ok(()),
        }
    });
    runtime.shutdown_background();
    served
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("magesnap", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions(&self.0))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.0.listed_tools().map(|tool| listing(&self.0, tool));
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = |error: Error| ErrorData::invalid_params(error.to_string(), None);
        let is_destructive = self.0.tool(&request.name).map_err(unknown)?.is_destructive;
        let limit = if is_destructive { Duration::MAX } else { TIME_LIMIT };
        let (service, deadline) = (Arc::clone(&self.0), Deadline::after(TIME_LIMIT));
        let its_deadline = deadline.clone();
        let call = async {
            let turn = TURNS.acquire().await;
            tokio::task::spawn_blocking(move || {
                let _turn = turn;
                service.call(&request.name, request.arguments.unwrap_or_default(), its_deadline)
            })
            .await
        };
        let call = context.ct.run_until_cancelled(tokio::time::timeout(limit, call));
        let reply = match call.await {
            Some(Ok(Ok(reply))) => reply,
            _ => {
                deadline.cancel();
                Reply::error(Error::TimedOut.to_string())
            }
        };
        let content = vec![ContentBlock::text(reply.text)];
        let result = if reply.is_error { CallToolResult::error } else { CallToolResult::success };
        Ok(result(content).into())
    }
}

fn instructions(service: &Service) -> String {
    if service.mounts.len() == 1 {
        return INSTRUCTIONS.to_owned();
    }
    let names = service.mounts.iter().map(|mount| &mount.name).join(", ");
    format!("{INSTRUCTIONS} `snapshot` picks the shop, by default the first of: {names}.")
}

/// The tool that reaches the unlisted ones names them. Not every client shows the instructions.
fn description(service: &Service, tool: &Tool) -> String {
    let unlisted = || service.tools.iter().filter(|it| !service.lists(it)).map(|it| it.name);
    if tool.name == BATCH && unlisted().next().is_some() {
        format!("{} Not listed: {}.", tool.description, unlisted().format(", "))
    } else {
        tool.description.to_owned()
    }
}

fn listing(service: &Service, tool: &Tool) -> rmcp::model::Tool {
    let schema = rmcp::model::object(Parameter::object_schema(&service.parameters(tool)));
    let hints = ToolAnnotations::new().read_only(tool.is_read_only());
    let hints = if tool.is_destructive { hints.destructive(true) } else { hints };
    rmcp::model::Tool::new(tool.full_name(), description(service, tool), schema).annotate(hints)
}
