//! Guardrails for LLM agents: clean replies, masked errors, and SQL confined to the caller's rows.
//!
//! Most users run the `guardpost` sidecar and call it over gRPC. A Rust host can call [`Guard`] in process.

mod caseless;
mod cases;
mod channel;
mod cli;
mod describe;
mod failure;
mod files;
mod guard;
mod init;
mod json;
mod leak;
mod policy;
mod redact;
mod reply;
mod result;
mod server;
mod sql;
mod text;
mod tool;
mod verdict;
mod yaml;

#[doc(hidden)]
pub use cli::run as run_cli;
pub use describe::{Description, ToolDefinition};
pub use failure::{Classified, ToolError};
pub use guard::Guard;
pub use policy::PolicyError;
pub use reply::{Reply, ReplyOptions, ReplyStream};
pub use result::ToolResult;
#[cfg(fuzzing)]
pub use sql::round_trip::fuzz_sql;
pub use tool::{Decision, ToolVerdict};
pub use verdict::{Caller, Intervention, Reason, RequestError, Rule};
