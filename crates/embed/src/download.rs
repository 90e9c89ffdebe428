//! Fetches a model from Hugging Face with curl, which knows the user's proxy and certificates.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::{CONFIG, POOLING, TOKENIZER, WEIGHTS};

/// Whether a text has the form `owner/name`, and so is safe as a path and in an address.
pub fn is_model_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    name.split_once('/').is_some_and(|(owner, name)| is_part(owner) && is_part(name))
}

/// Fetches the files that `folder` lacks. Each gets its name only once it is whole.
pub fn download(name: &str, folder: &Path, announce: impl Fn(&str)) -> Result<()> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    for file in [CONFIG, POOLING, TOKENIZER, WEIGHTS].into_iter().filter(|file| !folder.join(file).exists()) {
        let (path, url) = (folder.join(file), format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/')));
        announce(&url);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let aside = NamedTempFile::new_in(folder)?;
        let fetched = Command::new("curl")
            .args(["--fail", "--location", "--silent", "--show-error", "--connect-timeout", "30", "--url", &url])
            .stdin(Stdio::null())
            .stdout(aside.reopen()?)
            .output()
            .context("cannot run curl; install it, or download the model yourself and give its folder")?;
        ensure!(fetched.status.success(), "cannot download {url}: {}", String::from_utf8_lossy(&fetched.stderr).trim());
        aside.as_file().sync_all()?;
        aside.persist(path)?;
    }
    Ok(())
}
