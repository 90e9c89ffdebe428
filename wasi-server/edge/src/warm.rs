//! Sandboxes that have a snapshot open and wait for the next question about it.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use codegraph_edge_api::Id;
use prometheus_client::metrics::gauge::Gauge;

use crate::sandbox::Sandbox;

/// Each reserves gigabytes of addresses and a few mappings, however small its snapshot is.
const MAX_SANDBOXES: usize = 256;

pub struct Warm {
    /// The one used last comes last.
    idle: Mutex<VecDeque<(Id, Sandbox)>>,
    budget: u64,
    bytes: Gauge,
}

impl Warm {
    pub fn new(budget: u64, bytes: Gauge) -> Self {
        Self { idle: Mutex::default(), budget, bytes }
    }

    pub fn take(&self, id: &Id) -> Option<Sandbox> {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|(open, _)| open == id)?;
        self.remove(&mut idle, place)
    }

    /// Makes room by dropping those that were used longest ago.
    pub fn keep(&self, id: Id, sandbox: Sandbox) {
        if sandbox.bytes() as u64 > self.budget {
            return;
        }
        let mut idle = self.idle();
        self.bytes.inc_by(sandbox.bytes() as i64);
        idle.push_back((id, sandbox));
        while self.bytes.get() as u64 > self.budget || idle.len() > MAX_SANDBOXES {
            self.remove(&mut idle, 0);
        }
    }

    pub fn forget(&self, id: &Id) {
        while self.take(id).is_some() {}
    }

    fn remove(&self, idle: &mut VecDeque<(Id, Sandbox)>, place: usize) -> Option<Sandbox> {
        let (_, sandbox) = idle.remove(place)?;
        self.bytes.dec_by(sandbox.bytes() as i64);
        Some(sandbox)
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(Id, Sandbox)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
