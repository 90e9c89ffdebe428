//! The functions through which `codegraph-edge` gives the module work, in place of files and standard input.
//!
//! The host fills one [`codegraph_input`] with the job as JSON, and one for each of the job's inputs. After
//! [`codegraph_run`] the outputs are the reply's head as JSON, its body, and a snapshot if the job made one.

use std::cell::RefCell;

use codegraph_edge_api::{Job, Media, Refusal, Reply};
use codegraph_index::Bytes;
use codegraph_service::{Hosted, Storage, index, openapi};
use http::StatusCode;

thread_local! {
    static INPUTS: RefCell<Vec<Vec<u8>>> = RefCell::default();
    static OUTPUTS: RefCell<[Bytes; 3]> = RefCell::default();
    static OPEN: RefCell<Option<Hosted>> = RefCell::default();
}

/// Makes room for the next input, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn codegraph_input(length: usize) -> *mut u8 {
    INPUTS.with_borrow_mut(|inputs| inputs.push_mut(vec![0; length]).as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn codegraph_run() {
    OUTPUTS.take();
    let (reply, snapshot) = run(INPUTS.take()).unwrap_or_else(|refusal| (refusal.into(), Bytes::new()));
    let head = serde_json::to_vec(&reply.head).expect("a head is plain data");
    OUTPUTS.set([head.into(), reply.body, snapshot]);
}

/// An output's address in the upper half, and its length in the lower.
#[unsafe(no_mangle)]
extern "C" fn codegraph_output(place: usize) -> u64 {
    OUTPUTS.with_borrow(|outputs| (outputs[place].as_ptr() as u64) << 32 | outputs[place].len() as u64)
}

fn run(inputs: Vec<Vec<u8>>) -> Result<(Reply, Bytes), Refusal> {
    let mut inputs = inputs.into_iter();
    let job = serde_json::from_slice(&inputs.next().unwrap_or_default()).expect("the host is of this version");
    let input = inputs.next().unwrap_or_default();
    let reply = match job {
        Job::Index(limits) => {
            let upload = index(input, inputs.next().map(Bytes::from), limits)?;
            return Ok((Reply::json(StatusCode::OK, &upload.summary), upload.snapshot.into()));
        }
        Job::Open => {
            OPEN.set(Some(Hosted::open(input.into())?));
            Reply::new(StatusCode::OK, Media::Text, "")
        }
        Job::Ask { id, question } => {
            OPEN.with_borrow(|open| open.as_ref().expect("a snapshot is open").answer(&id, question, input.into()))?
        }
        Job::OpenApi => Reply::json(StatusCode::OK, &openapi(Storage::Kept)),
    };
    Ok((reply, Bytes::new()))
}
