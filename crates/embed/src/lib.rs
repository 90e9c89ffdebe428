//! Sentence embeddings from a BERT model in the layout of sentence-transformers, such as all-MiniLM-L6-v2.
//!
//! One small encoder on a matrix library builds in seconds. A tensor framework would add minutes to every install.

mod bert;
mod download;
mod wordpiece;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bert::Bert;
pub use crate::download::{download, is_model_name};
use crate::wordpiece::WordPiece;

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const POOLING: &str = "1_Pooling/config.json";
const WEIGHTS: &str = "model.safetensors";

pub struct Model {
    tokenizer: WordPiece,
    encoder: Bert,
    /// Whether a text's vector is that of its first token, and not the mean of all.
    takes_first: bool,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self> {
        let load = || {
            let weights = || fs::read(folder.join(WEIGHTS)).with_context(|| format!("cannot read {WEIGHTS}"));
            let encoder = Bert::new(json(folder, CONFIG)?, weights)?;
            let tokenizer = WordPiece::new(json(folder, TOKENIZER)?)?;
            ensure!(tokenizer.size() <= encoder.vocabulary(), "{TOKENIZER} has tokens that the model lacks");
            let pooling: Value = json(folder, POOLING)?;
            let takes_first = pooling["pooling_mode_cls_token"] == true;
            ensure!(takes_first || pooling["pooling_mode_mean_tokens"] == true, "only mean and CLS pooling are read");
            Ok(Self { tokenizer, encoder, takes_first })
        };
        load().with_context(|| format!("cannot use the model in {}", folder.display()))
    }

    /// A vector of length 1 for each text, from its first `tokens`. Several texts at once are faster than one by one.
    pub fn embed(&self, texts: &[&str], tokens: usize) -> Vec<Vec<f32>> {
        let texts: Vec<_> =
            texts.iter().map(|it| self.tokenizer.encode(it, tokens.min(self.encoder.positions()))).collect();
        let (states, width) = (self.encoder.encode(&texts), self.encoder.width());
        let mut rows = states.chunks_exact(width);
        let pool = |text: &Vec<u32>| {
            let mut sum = vec![0.0; width];
            for (_, row) in rows.by_ref().take(text.len()).enumerate().filter(|row| row.0 == 0 || !self.takes_first) {
                sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
            }
            let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
            sum.iter().map(|value| value / length).collect()
        };
        texts.iter().map(pool).collect()
    }
}

fn json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    let bytes = fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"))?;
    serde_json::from_slice(&bytes).with_context(|| format!("{name} is not that of a BERT model with WordPiece tokens"))
}
