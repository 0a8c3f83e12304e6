//! One run of a comparison, as the child process does it.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::cli::arguments::Sources;
use crate::cli::{Context, Exit};
use crate::control::{Control, Options};
use crate::error::{ErrorKind, Result, Stop};
use crate::model::Query;
use crate::platform::memory::peak_memory;
use crate::solve::{Claims, Engine, Instance, Outcome, Request};

/// What the child tells its parent, on its last line.
#[derive(Serialize, Deserialize)]
pub(super) enum Ending {
    Ran(Box<Run>),
    Unsupported(String),
    /// An answer failed a check.
    Wrong(String),
    /// A crash, or anything else that gave no answer.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub claims: Claims,
    pub model: Option<String>,
    /// Of those that took turns, the one that answered.
    pub backend: Option<String>,
    pub stats: IndexMap<String, u64>,
    pub stopped: Option<Stop>,
    /// Encoding, reducing, solving and checking; not starting the process or reading the puzzle.
    pub seconds: f64,
    pub peak_bytes: u64,
}

impl Ending {
    /// A run that was stopped before it could say anything.
    pub fn cut(stop: Stop, seconds: f64) -> Self {
        Ending::Ran(Box::new(Run {
            claims: Claims::of(&Outcome::unknown(), None),
            model: None,
            backend: None,
            stats: IndexMap::new(),
            stopped: Some(stop),
            seconds,
            peak_bytes: 0,
        }))
    }

    pub fn status(&self) -> String {
        match self {
            Ending::Ran(run) => run.claims.status.to_string(),
            Ending::Unsupported(_) => "unsupported".into(),
            Ending::Wrong(_) => "wrong".into(),
            Ending::Failed(_) => "failed".into(),
        }
    }

    /// Why there is no full answer.
    pub fn trouble(&self) -> Option<String> {
        match self {
            Ending::Ran(run) => run.stopped.map(|stop| stop.to_string()),
            Ending::Unsupported(why) | Ending::Wrong(why) | Ending::Failed(why) => {
                Some(why.clone())
            }
        }
    }

    pub fn run(&self) -> Option<&Run> {
        match self {
            Ending::Ran(run) => Some(run),
            _ => None,
        }
    }
}

pub(super) fn run(
    context: &Context<'_>,
    sources: &Sources,
    options: &Options,
    is_count: bool,
) -> Result<Exit> {
    let control = Arc::new(Control::new(options));
    let instance = context.only(sources, &control)?;
    let request = if is_count {
        Request::count()
    } else {
        Request::solve()
    };
    let query = request.query(&instance);
    let ending = match measure(&context.engine, &instance, query, &control) {
        Ok(run) => Ending::Ran(Box::new(run)),
        Err(error) => match error.kind() {
            ErrorKind::Unsupported => Ending::Unsupported(error.to_string()),
            ErrorKind::Internal => Ending::Wrong(error.to_string()),
            _ => Ending::Failed(error.to_string()),
        },
    };
    // An outside backend may have printed a part of a line.
    context.console.print(b"\n");
    context.console.print_json(&ending)?;
    Ok(Exit::Done)
}

fn measure(engine: &Engine, instance: &Instance, query: Query, control: &Control) -> Result<Run> {
    const MOST_KEPT_BYTES: usize = 1 << 20;
    let (began, mut listed, mut first) = (control.elapsed(), 0, Vec::new());
    let mut writing = std::time::Duration::ZERO;
    let outcome = engine.run_instance(instance, query.into(), control, &mut |_, solution| {
        listed += 1;
        if listed == 1 {
            let before = control.elapsed();
            if solution.write_json(&mut first).is_err() || first.len() > MOST_KEPT_BYTES {
                first = Vec::new();
            }
            writing = control.elapsed() - before;
        }
        ControlFlow::Continue(())
    })?;
    let peak_bytes = peak_memory();
    let claims = Claims::of(&outcome, serde_json::from_slice(&first).ok());
    Ok(Run {
        claims: match query {
            Query::All => claims.listing(listed),
            _ => claims,
        },
        model: outcome.model.map(|kind| kind.to_string()),
        backend: outcome.backend,
        stats: (outcome
            .stats
            .into_iter()
            .map(|(name, number)| (name.into(), number)))
        .collect(),
        stopped: outcome.stopped,
        seconds: (outcome.elapsed - began - writing).as_secs_f64(),
        peak_bytes,
    })
}
