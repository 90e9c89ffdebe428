//! Chooses the lines to show.

/// Whether a line is blank or, by its look, part of a comment.
pub fn is_remark(line: &str) -> bool {
    let line = line.trim();
    matches!(line, "" | "*" | "#") || ["//", "/*", "* ", "*/", "# ", "-- "].iter().any(|mark| line.starts_with(mark))
}
