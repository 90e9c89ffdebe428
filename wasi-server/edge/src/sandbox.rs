//! Runs the guest, with no folder, socket or environment, and within limits on memory and time.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use codegraph_edge_api::{Job, Refusal, Reply};
use hyper::StatusCode;
use wasmtime::{Cache, CacheConfig, Config, Engine, InstancePre, Linker, Module, ResourceLimiter, Store, Trap};
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtxBuilder, p1};

use crate::options::{Options, Size};

/// How often running code is checked against its deadline.
const TICK: Duration = Duration::from_millis(20);

/// How much of a guest's last words is logged.
const STDERR_BYTES: usize = 4096;

/// About what an instance writes to within the memory that it starts with: its stack and its variables.
const BASE_BYTES: usize = 2 << 20;

/// The compiled guest.
pub struct Sandboxes {
    guest: InstancePre<State>,
    max_memory: Size,
}

/// An instance of the guest. One that has failed must be dropped.
pub struct Sandbox {
    store: Store<State>,
    instance: wasmtime::Instance,
}

struct State {
    wasi: p1::WasiP1Ctx,
    stderr: MemoryOutputPipe,
    memory: Allowance,
}

impl Sandboxes {
    pub fn compile(options: &Options) -> Result<Self> {
        let mut place = CacheConfig::new();
        if let Some(folder) = &options.cache {
            place.with_directory(std::path::absolute(folder)?);
        }
        let cache = Cache::new(place).map_err(|error| anyhow!("cannot keep compiled code: {error}; pass --cache"))?;
        let engine = Engine::new(Config::new().epoch_interruption(true).cache(Some(cache.clone())))?;
        let file = options.guest()?;
        let module = Module::from_file(&engine, &file).map_err(anyhow::Error::from);
        let module = module.with_context(|| format!("cannot load the guest {}", file.display()))?;
        tracing::info!(guest = %file.display(), cached = cache.cache_hits() > 0, "compiled");

        let mut linker = Linker::new(&engine);
        p1::add_to_linker_sync(&mut linker, |state: &mut State| &mut state.wasi)?;
        // A guest that sleeps would not notice its deadline.
        let no_sleep = |_: u32, _: u32, _: u32, _: u32| Err::<u32, _>(wasmtime::format_err!("the guest may not wait"));
        linker.allow_shadowing(true).func_wrap("wasi_snapshot_preview1", "poll_oneoff", no_sleep)?;
        let guest = linker.instantiate_pre(&module)?;
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(TICK);
                engine.increment_epoch();
            }
        });
        Ok(Self { guest, max_memory: options.max_memory })
    }

    pub fn start(&self) -> Result<Sandbox, Refusal> {
        let stderr = MemoryOutputPipe::new(STDERR_BYTES);
        let wasi = WasiCtxBuilder::new().stderr(stderr.clone()).build_p1();
        let memory = Allowance { limit: self.max_memory, grown: 0 };
        let mut store = Store::new(self.guest.module().engine(), State { wasi, stderr, memory });
        store.limiter(|state| &mut state.memory);
        store.set_epoch_deadline(u64::from(u32::MAX));
        let instance = self.guest.instantiate(&mut store).map_err(|error| {
            tracing::error!(error = format!("{error:#}"), "cannot start a sandbox");
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server cannot start a sandbox")
        })?;
        Ok(Sandbox { store, instance })
    }
}

impl Sandbox {
    /// Blocks for the reply, and for the snapshot that an upload makes.
    pub fn run(&mut self, job: &Job, inputs: Vec<Bytes>, time: Duration) -> Result<(Reply, Bytes), Refusal> {
        // The next tick may come at once.
        self.store.set_epoch_deadline(time.div_duration_f64(TICK).min(u32::MAX.into()).ceil() as u64 + 1);
        self.exchange(job, inputs).map_err(|error| {
            let over =
                |what| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the request needs more than {what}"));
            if error.downcast_ref() == Some(&Trap::Interrupt) {
                return over(format!("the time limit of {}", humantime::format_duration(time)));
            }
            if error.is::<OutOfMemory>() {
                return over(format!("the memory limit of {}", self.store.data().memory.limit));
            }
            let stderr = String::from_utf8_lossy(&self.store.data().stderr.contents()).into_owned();
            tracing::error!(error = %error.root_cause(), stderr, "the sandbox crashed");
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the sandbox crashed on this request; no other is affected")
        })
    }

    /// What keeping it costs. The grammars' tables are mapped once for all instances, and do not count.
    pub fn bytes(&self) -> usize {
        BASE_BYTES + self.store.data().memory.grown
    }

    /// Speaks to the guest's `jobs.rs`. Every address and length that comes back is checked.
    fn exchange(&mut self, job: &Job, inputs: Vec<Bytes>) -> wasmtime::Result<(Reply, Bytes)> {
        let Self { store, instance } = self;
        let memory = instance.get_memory(&mut *store, "memory").ok_or_else(|| wasmtime::format_err!("no memory"))?;
        let make_room = instance.get_typed_func::<u32, u32>(&mut *store, "codegraph_input")?;
        for input in std::iter::once(Bytes::from(serde_json::to_vec(job)?)).chain(inputs) {
            let address = make_room.call(&mut *store, input.len().try_into().map_err(|_| OutOfMemory)?)?;
            memory.write(&mut *store, address as usize, &input)?;
        }
        instance.get_typed_func::<(), ()>(&mut *store, "codegraph_run")?.call(&mut *store, ())?;
        let locate = instance.get_typed_func::<u32, u64>(&mut *store, "codegraph_output")?;
        let mut output = |place| {
            let span = locate.call(&mut *store, place)?;
            let bytes = memory.data(&*store).get((span >> 32) as usize..).and_then(|it| it.get(..span as u32 as usize));
            bytes.map(Bytes::copy_from_slice).ok_or_else(|| wasmtime::format_err!("an output lies outside the memory"))
        };
        Ok((Reply { head: serde_json::from_slice(&output(0)?)?, body: output(1)? }, output(2)?))
    }
}

/// Counts memory beyond what the module starts with, so that a limit means the same with any number of grammars.
struct Allowance {
    limit: Size,
    grown: usize,
}

impl ResourceLimiter for Allowance {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        if current > 0 {
            self.grown += desired - current;
        }
        if self.grown as u64 > self.limit.0 { Err(OutOfMemory.into()) } else { Ok(true) }
    }

    fn table_growing(&mut self, current: usize, _: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(current == 0)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("out of memory")]
struct OutOfMemory;
