//! Rewrites valid TypeScript that the grammar cannot take, keeping every offset.

/// In bytes. It keeps the search for where a comment starts from going through the whole file each time.
const MAX_COMMENT: usize = 8192;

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
    let list = text[at + 1..].trim_ascii_start();
    let list = list.strip_prefix(b"const ").unwrap_or(list);
    let name = list.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let is_parameter = [&b">("[..], b",", b" extends ", b" = "].iter().any(|after| list[name..].starts_with(after));
    if !is_parameter || !list.first().is_some_and(u8::is_ascii_uppercase) {
        return false;
    }
    let before = without_last_comment(text[..at].trim_ascii_end());
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii();
    before.last().is_some_and(|last| last.is_ascii_alphanumeric() || b">])".contains(last))
        && text[before.len()..at].contains(&b'\n')
        && (line.contains(&b':') || line.starts_with(b">"))
}

fn without_last_comment(text: &[u8]) -> &[u8] {
    let window = text.len().saturating_sub(MAX_COMMENT);
    let start = text.ends_with(b"*/").then(|| memchr::memmem::rfind(&text[window..], b"/**")).flatten();
    start.map_or(text, |start| text[..window + start].trim_ascii_end())
}
