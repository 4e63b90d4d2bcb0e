//! Threads that each hold an unused QuickJS context, since making one takes longer than a small script runs.
//!
//! QuickJS cannot be interrupted inside a built-in, and Tokio's blocking pool would make our own exit wait for that.

use std::sync::mpsc::{self, SendError, Sender};
use std::{io, thread};

use parking_lot::Mutex;
use rquickjs::{Context, Runtime};

use crate::limits::MIB;

pub(crate) const SCRIPT_STACK: usize = 4 * MIB;
const MAX_WAITING: usize = 2;

type Job = Box<dyn FnOnce(rquickjs::Result<Context>) + Send>;

static WAITING: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

pub(crate) fn in_new_context(job: Job) -> io::Result<()> {
    let waiting = WAITING.lock().pop();
    let sent = match waiting {
        Some(worker) => worker.send(job),
        None => Err(SendError(job)),
    };
    let Err(SendError(job)) = sent else { return Ok(()) };
    thread::Builder::new().name("script".to_owned()).stack_size(2 * SCRIPT_STACK).spawn(|| work(job)).map(drop)
}

fn work(first: Job) {
    let new_context = || Runtime::new().and_then(|runtime| Context::full(&runtime));
    first(new_context());
    while WAITING.lock().len() < MAX_WAITING {
        let (context, (sender, jobs)) = (new_context(), mpsc::channel());
        WAITING.lock().push(sender);
        let Ok(job) = jobs.recv() else { return };
        job(context);
    }
}
