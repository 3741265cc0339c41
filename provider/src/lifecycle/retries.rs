//! An `onError` hook makes the engine try a failed step again, and the engine then forgets the partial state.

use crate::model::{FailedStep, Operation, State, Step};

/// Passes `step` the partial state of the previous attempt, and keeps that state if `step` fails without any.
pub async fn attempt(operation: &Operation, step: impl AsyncFnOnce(Option<State>) -> Step) -> Step {
    let earlier = operation.remember(|memory| memory.partial.take());
    step(earlier.clone()).await.map_err(|FailedStep { error, partial }| {
        let partial = partial.or(earlier.map(Box::new));
        operation.remember(|memory| memory.partial = partial.as_deref().cloned());
        FailedStep { error, partial }
    })
}
