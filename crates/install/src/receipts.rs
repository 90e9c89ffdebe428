//! What an install made besides its settings. A file cannot show whether its empty table was there before.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Receipts {
    format: u32,
    pub files: BTreeMap<PathBuf, Receipt>,
    pub folders: BTreeSet<PathBuf>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub is_new: bool,
    /// The tables and lists that were made, as paths with `/` between their keys.
    pub made: BTreeSet<String>,
    /// How the tables and lists that were empty were spelled.
    pub empty: BTreeMap<String, String>,
}

impl Receipts {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = match std::fs::read(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self { format: FORMAT, files: BTreeMap::new(), folders: BTreeSet::new() });
            }
            read => read.with_context(|| format!("cannot read {}", file.display()))?,
        };
        let receipts: Self =
            serde_json::from_slice(&bytes).with_context(|| format!("{} is damaged; delete it", file.display()))?;
        ensure!(receipts.format == FORMAT, "{} is from a newer codegraph; use that one", file.display());
        Ok(receipts)
    }

    /// Makes the folders above a file, and notes those that are new.
    pub fn make_room(&mut self, file: &Path) -> std::io::Result<()> {
        self.folders.extend(file.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned));
        file.parent().map_or(Ok(()), std::fs::create_dir_all)
    }

    /// Also removes the folders that were made and are empty again, and the file itself once it has nothing to say.
    pub fn write(mut self, file: &Path) -> Result<()> {
        self.files.retain(|_, receipt| *receipt != Receipt::default());
        if self.files.is_empty() {
            let _ = std::fs::remove_file(file);
        }
        self.folders.iter().rev().for_each(|folder| _ = std::fs::remove_dir(folder));
        self.folders.retain(|folder| folder.exists());
        if !self.files.is_empty() {
            self.make_room(file)?;
            codegraph_workspace::Replacement::new(file, &serde_json::to_vec_pretty(&self)?)?.commit()?;
        }
        Ok(())
    }
}
