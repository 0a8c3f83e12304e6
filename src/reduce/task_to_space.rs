//! A task as the space of its states. It keeps existence and cost.

use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Kind, Model};

pub(crate) const TASK_TO_SPACE: Reduction = Reduction {
    from: Kind::Task,
    to: Kind::Space,
    preserves: |_| Preserved {
        count: false,
        ..Preserved::COUNT_AND_COST
    },
    apply,
};

fn apply(model: &Model, _: Purpose, _: &Control) -> Result<Reduced> {
    let Model::Task(task) = model else {
        return Err(wrong_kind(model));
    };
    let original = task.clone();
    Ok(Reduced {
        model: Model::Space(task.as_space()),
        lift: Box::new(move |states| original.plan_through(states)),
        lower: None,
        relabel: Box::new(|_| Vec::new()),
    })
}
