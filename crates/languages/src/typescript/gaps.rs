//! Rewrites valid TypeScript that the grammar cannot take, keeping every offset.

pub fn close(source: &str) -> Option<String> {
    let bytes = source.as_bytes();
    let mut edits: Vec<(usize, &str)> = Vec::new();
    for at in memchr::memchr_iter(b'<', bytes).filter(|&at| starts_signature(bytes, at)) {
        edits.push((at - 1, ";"));
    }
    for at in memchr::memmem::find_iter(bytes, "export type *") {
        edits.push((at + "export ".len(), "    "));
    }
    let mut text = (!edits.is_empty()).then(|| source.to_owned())?;
    edits.into_iter().for_each(|(at, patch)| text.replace_range(at..at + patch.len(), patch));
    Some(text)
}

/// Whether a generic call signature starts here, on a new line after a member that has no semicolon.
fn starts_signature(text: &[u8], at: usize) -> bool {
    if !matches!(text[..at].last(), Some(b' ' | b'\t')) {
        return false;
    }
    let before = text[..at].trim_ascii_end();
    let ends_type = before.last().is_some_and(|last| last.is_ascii_alphanumeric() || b">])".contains(last));
    let name = text[at + 1..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let is_parameter =
        [&b">("[..], b",", b" extends ", b" = "].iter().any(|after| text[at + 1 + name..].starts_with(after));
    let is_result = || {
        before
            .rsplit(|&byte| byte == b'\n')
            .next()
            .is_some_and(|line| line.contains(&b':') || line.trim_ascii() == b">")
    };
    ends_type
        && text[before.len()..at].contains(&b'\n')
        && text.get(at + 1).is_some_and(u8::is_ascii_uppercase)
        && is_parameter
        && is_result()
}
