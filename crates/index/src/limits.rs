//! The stated limits. No setting lifts them.

/// Larger files are data or generated, unless the settings say otherwise.
pub const DEFAULT_FILE_SIZE: u64 = 1 << 20;

/// The most that the settings can raise the size of a file to. A syntax tree takes some fifty times its source.
pub const MAX_FILE_SIZE: u64 = 8 << 20;

/// Folders nested deeper are not entered.
pub const MAX_FOLDER_DEPTH: usize = 100;

/// What a thread needs to extract and resolve, since both recurse to a bounded depth.
pub const STACK_SIZE: usize = 16 << 20;
