//! Takes the agenda's steps. Nothing runs in the background: a store catches up when it is looked at.

use crate::agenda::Step;
use crate::store::{Store, object};
use crate::{deployments, objects};

pub fn catch_up(store: &mut Store) {
    while let Some((position, step)) = store.agenda.take_due() {
        let Some(lag) = store.lag_mut(position) else { continue };
        match step {
            Step::Show => lag.hidden = false,
            Step::Freshen => drop(lag.stale.pop_front()),
            Step::Free => lag.busy = false,
            Step::Become(fields) => store.set(position, object(fields)),
            Step::BecomeHealthy(old) => deployments::make_healthy(store, position, old),
            Step::Vanish => objects::remove(store, position),
        }
    }
}
