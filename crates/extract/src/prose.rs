//! Shortens source text to a signature or a summary.

/// Longer ones are tables or generated, and the source is a call away.
const SIGNATURE_BYTES: usize = 240;
const SUMMARY_BYTES: usize = 320;

/// What opens and closes a comment, besides slashes, stars and hashes.
const OPENERS: [&str; 7] = ["--[[", "---", "-- ", "(*", "{ ", "<#", "#'"];
const CLOSERS: [&str; 5] = ["*/", "*)", "#>", "--]]", "</summary>"];
/// Tags that only say that the summary follows.
const LABELS: [&str; 4] = ["<summary>", "@notice ", "@dev ", "@brief "];

/// A definition's header on one line.
pub(crate) fn signature(header: &str, out: &mut String) {
    let header = header.trim_end_matches(|c: char| c.is_whitespace() || "{:;=,".contains(c));
    let is_directive =
        |line: &&str| ["#if", "#el", "#endif"].iter().any(|start| line.trim_ascii_start().starts_with(start));
    for word in header.lines().filter(|line| !is_directive(line)).flat_map(str::split_ascii_whitespace) {
        if word.starts_with(')') && out.ends_with(',') {
            out.pop();
        } else if !out.is_empty() && !out.ends_with('(') && !word.starts_with(')') {
            out.push(' ');
        }
        out.push_str(word);
        if out.len() > SIGNATURE_BYTES {
            out.truncate(out.floor_char_boundary(SIGNATURE_BYTES));
            return out.push('…');
        }
    }
}

/// The first paragraph of a comment or docstring on one line, cut at the end of a sentence if it is long.
pub(crate) fn summary(comment: &str, out: &mut String) {
    for line in comment.lines() {
        let line = line.trim_ascii();
        let line = CLOSERS.iter().fold(line, |line, closer| line.strip_suffix(closer).unwrap_or(line).trim_ascii());
        let line = OPENERS.iter().fold(line, |line, opener| line.strip_prefix(opener).unwrap_or(line));
        let line = line.trim_start_matches(['/', '*', '#', '!', '%']).trim_ascii();
        if line.starts_with("<param") || line.starts_with("<remarks") || line.starts_with("<returns") {
            return;
        }
        let line = LABELS.iter().fold(line, |line, label| line.strip_prefix(label).unwrap_or(line)).trim_ascii();
        let is_rule = line.bytes().all(|byte| b"-=*~/+{}]".contains(&byte));
        if line.starts_with('@') || (!out.is_empty() && (is_rule || line.starts_with("<p>"))) {
            return;
        }
        if is_rule {
            continue;
        }
        if !out.is_empty() {
            out.push(' ');
        }
        out.push_str(line);
        if out.len() > SUMMARY_BYTES {
            out.truncate(out.floor_char_boundary(SUMMARY_BYTES));
            return match out.rfind(". ") {
                Some(stop) => out.truncate(stop + 1),
                None => out.push('…'),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    fn shortened(shorten: fn(&str, &mut String), text: &str) -> String {
        let mut out = String::new();
        shorten(text, &mut out);
        out
    }

    #[test]
    fn a_signature_is_one_line() {
        let header = "fn send(\r\n    to: Port,\r\n    what: u8,\r\n) -> bool {";
        assert_eq!(shortened(super::signature, header), "fn send(to: Port, what: u8) -> bool");
    }

    #[test]
    fn a_summary_is_the_first_paragraph() {
        let comment = "/**\n * Sends one\n * byte.\n *\n * Details.\n */";
        assert_eq!(shortened(super::summary, comment), "Sends one byte.");
        assert_eq!(shortened(super::summary, "/** Sends.\n * @param to where */"), "Sends.");
    }

    #[test]
    fn a_long_summary_ends_with_a_sentence() {
        assert_eq!(shortened(super::summary, &format!("// Sends. {}", "é".repeat(400))), "Sends.");
    }
}
