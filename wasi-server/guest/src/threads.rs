//! Tokio's shutdown mentions threads though it has started none, and older C libraries for WASI lack these functions.
//! Left undefined they become imports, which no runtime supplies.

use std::ffi::{c_int, c_void};

/// WASI's error number for "no such thread".
const ESRCH: c_int = 71;

#[unsafe(no_mangle)]
extern "C" fn pthread_join(_thread: *mut c_void, _result: *mut *mut c_void) -> c_int {
    ESRCH
}

#[unsafe(no_mangle)]
extern "C" fn pthread_detach(_thread: *mut c_void) -> c_int {
    ESRCH
}
