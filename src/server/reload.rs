//! Reads the policy file and follows its changes. A broken file leaves the last good policy in force.
//!
//! The file is polled by path, since a watch on it misses the symlink swap by which Kubernetes updates a ConfigMap.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{io, panic, thread};

use super::Sidecar;
use crate::Guard;
use crate::files::read_text;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The main thread's usual size, so that a policy that loads at start also reloads.
const STACK_BYTES: usize = 8 << 20;

/// The file's text, or why it cannot be read.
type Reading = Result<String, String>;

pub(super) struct PolicyFile {
    path: PathBuf,
    /// The last reading that was acted on, good or bad.
    handled: Reading,
}

impl PolicyFile {
    /// The policy to start with, and its file if it has one. The error is a report for people.
    pub(super) fn load(path: Option<&Path>) -> Result<(Guard, Option<Self>), String> {
        let Some(path) = path else {
            return Ok((Guard::new(Guard::DEFAULT_POLICY).map_err(|error| error.report("default policy"))?, None));
        };
        let file = Self { path: path.to_owned(), handled: read_text(path) };
        // A pipe, as from the shell's `<(...)`, can be read only once.
        Ok((file.compile()?, path.is_file().then_some(file)))
    }

    pub(super) fn watch(mut self, sidecar: Arc<Sidecar>) -> io::Result<()> {
        let follow = move || {
            let mut unsettled = None;
            loop {
                thread::sleep(POLL_INTERVAL);
                let reading = read_text(&self.path);
                // Half a file can be a valid policy with fewer rules, so a change counts once two readings agree.
                if unsettled.take().is_some_and(|earlier| earlier == reading) {
                    self.handled = reading;
                    self.apply(&sidecar);
                    give_back_freed_memory();
                } else if reading != self.handled {
                    unsettled = Some(reading);
                }
            }
        };
        thread::Builder::new().name("reload".into()).stack_size(STACK_BYTES).spawn(follow).map(drop)
    }

    fn apply(&self, sidecar: &Sidecar) {
        let metrics = &sidecar.telemetry.metrics;
        match panic::catch_unwind(|| self.compile()).unwrap_or_else(|_| Err("compiling the policy panicked".into())) {
            Ok(guard) => {
                let guard = Arc::new(guard);
                sidecar.guard.store(Arc::clone(&guard));
                metrics.policy_in_force(guard.policy_digest());
                tracing::info!(event = "policy_reloaded", policy_digest = guard.policy_digest());
            }
            Err(error) => {
                metrics.reload_failed();
                let kept = sidecar.guard.load();
                tracing::error!(event = "policy_reload_failed", policy_digest = kept.policy_digest(), error);
            }
        }
    }

    fn compile(&self) -> Result<Guard, String> {
        let text = self.handled.as_ref().map_err(|cause| format!("error: {cause}"))?;
        Guard::new(text).map_err(|error| error.report(&self.path.to_string_lossy()))
    }
}

/// Compiling a policy frees much memory, which an idle allocator would keep.
pub(super) fn give_back_freed_memory() {
    mimalloc::collect(true);
}
