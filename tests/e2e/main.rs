//! Tests that drive the real binary. They are modules of one program, because each program is linked anew.

mod answers;
mod commands;
mod freshness;
mod harness;
mod mcp;
mod resolution;
mod storage;
