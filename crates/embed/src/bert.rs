//! BERT's encoder. A matrix is a slice of rows, and the tokens of all texts are the rows of one, without padding.

use anyhow::{Result, ensure};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

/// As in `config.json`.
#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    vocab_size: usize,
    layer_norm_eps: f32,
}

pub struct Bert {
    config: Config,
    words: Vec<f32>,
    positions: Vec<f32>,
    segments: Vec<f32>,
    norm: Affine,
    layers: Vec<Layer>,
}

struct Layer {
    query: Affine,
    key: Affine,
    value: Affine,
    mix: Affine,
    mix_norm: Affine,
    widen: Affine,
    narrow: Affine,
    norm: Affine,
}

/// A linear map with a row of weights for each output, or a layer norm with one weight for each.
struct Affine {
    weight: Vec<f32>,
    bias: Vec<f32>,
}

impl Bert {
    pub fn new(config: Config, weights: impl FnOnce() -> Result<Vec<u8>>) -> Result<Self> {
        let Config { hidden_size: width, intermediate_size: wide, num_attention_heads: heads, .. } = config;
        ensure!(config.model_type == "bert", "it is of type {}, and only bert is read", config.model_type);
        ensure!(config.hidden_act == "gelu", "its activation is {}, and only gelu is read", config.hidden_act);
        let has_sizes = [width, wide, heads, config.type_vocab_size].iter().all(|&size| size > 0);
        ensure!(has_sizes && width % heads == 0 && config.max_position_embeddings > 2, "its sizes do not fit together");

        let bytes = weights()?;
        let tensors = SafeTensors::deserialize(&bytes)?;
        let tensor = |name: &str, shape: &[usize]| {
            let tensor = tensors.tensor(name).or_else(|_| tensors.tensor(&format!("bert.{name}")))?;
            ensure!(tensor.dtype() == Dtype::F32 && tensor.shape() == shape, "{name} is not F32 of shape {shape:?}");
            Ok(tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect::<Vec<_>>())
        };
        let affine = |name: &str, shape: &[usize]| {
            let (weight, bias) =
                (tensor(&format!("{name}.weight"), shape)?, tensor(&format!("{name}.bias"), &shape[..1])?);
            anyhow::Ok(Affine { weight, bias })
        };
        let layer = |number| {
            let part = |name: &str, shape: &[usize]| affine(&format!("encoder.layer.{number}.{name}"), shape);
            Ok(Layer {
                query: part("attention.self.query", &[width, width])?,
                key: part("attention.self.key", &[width, width])?,
                value: part("attention.self.value", &[width, width])?,
                mix: part("attention.output.dense", &[width, width])?,
                mix_norm: part("attention.output.LayerNorm", &[width])?,
                widen: part("intermediate.dense", &[wide, width])?,
                narrow: part("output.dense", &[width, wide])?,
                norm: part("output.LayerNorm", &[width])?,
            })
        };
        Ok(Self {
            words: tensor("embeddings.word_embeddings.weight", &[config.vocab_size, width])?,
            positions: tensor("embeddings.position_embeddings.weight", &[config.max_position_embeddings, width])?,
            segments: tensor("embeddings.token_type_embeddings.weight", &[config.type_vocab_size, width])?,
            norm: affine("embeddings.LayerNorm", &[width])?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            config,
        })
    }

    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    pub fn vocabulary(&self) -> usize {
        self.config.vocab_size
    }

    pub fn positions(&self) -> usize {
        self.config.max_position_embeddings
    }

    /// The last layer's row for each token.
    pub fn encode(&self, texts: &[Vec<u32>]) -> Vec<f32> {
        let (width, mut states) = (self.width(), Vec::new());
        for (position, &token) in texts.iter().flat_map(|text| text.iter().enumerate()) {
            let parts = self.words[token as usize * width..][..width].iter().zip(&self.positions[position * width..]);
            states.extend(parts.zip(&self.segments).map(|((word, position), segment)| word + position + segment));
        }
        self.normalize(&mut states, &self.norm);
        for layer in &self.layers {
            let attended = layer.mix.apply(&self.attend(layer, &states, texts));
            add(&mut states, &attended);
            self.normalize(&mut states, &layer.mix_norm);
            let mut wide = layer.widen.apply(&states);
            wide.iter_mut().for_each(|value| *value = gelu(*value));
            add(&mut states, &layer.narrow.apply(&wide));
            self.normalize(&mut states, &layer.norm);
        }
        states
    }

    fn attend(&self, layer: &Layer, states: &[f32], texts: &[Vec<u32>]) -> Vec<f32> {
        let (width, head) = (self.width(), self.width() / self.config.num_attention_heads);
        let [queries, keys, values] = [&layer.query, &layer.key, &layer.value].map(|map| map.apply(states));
        let (mut attended, mut row) = (vec![0.0; states.len()], 0);
        for tokens in texts.iter().map(Vec::len) {
            for start in (row * width..(row + 1) * width).step_by(head) {
                let mut scores = vec![0.0; tokens * tokens];
                let (queries, keys) = ((&queries[start..], [width, 1]), (&keys[start..], [1, width]));
                multiply([tokens, head, tokens], queries, keys, &mut scores, tokens);
                scores.chunks_exact_mut(tokens).for_each(|scores| softmax(scores, (head as f32).sqrt().recip()));
                let values = (&values[start..], [width, 1]);
                multiply([tokens, tokens, head], (&scores, [tokens, 1]), values, &mut attended[start..], width);
            }
            row += tokens;
        }
        attended
    }

    fn normalize(&self, states: &mut [f32], Affine { weight, bias }: &Affine) {
        for row in states.chunks_exact_mut(self.width()) {
            let mean = row.iter().sum::<f32>() / row.len() as f32;
            let variance = row.iter().map(|value| (value - mean) * (value - mean)).sum::<f32>() / row.len() as f32;
            let scale = (variance + self.config.layer_norm_eps).sqrt().recip();
            for ((value, weight), bias) in row.iter_mut().zip(weight).zip(bias) {
                *value = (*value - mean) * scale * weight + bias;
            }
        }
    }
}

impl Affine {
    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let (outputs, inputs) = (self.bias.len(), self.weight.len() / self.bias.len());
        let mut result = self.bias.repeat(rows.len() / inputs);
        let sizes = [rows.len() / inputs, inputs, outputs];
        multiply(sizes, (rows, [inputs, 1]), (&self.weight, [1, inputs]), &mut result, outputs);
        result
    }
}

/// Numbers, with the steps from one row to the next and from one column to the next.
type Matrix<'a> = (&'a [f32], [usize; 2]);

/// Adds the product of an `m` by `k` and a `k` by `n` matrix to `sum`, whose rows are `step` apart.
fn multiply([m, k, n]: [usize; 3], (a, [ar, ac]): Matrix<'_>, (b, [br, bc]): Matrix<'_>, sum: &mut [f32], step: usize) {
    if m == 0 {
        return;
    }
    assert!((m - 1) * ar + (k - 1) * ac < a.len() && (k - 1) * br + (n - 1) * bc < b.len());
    assert!((m - 1) * step + n <= sum.len() && n <= step);
    let [ar, ac, br, bc, step] = [ar, ac, br, bc, step].map(|step| step as isize);
    // SAFETY: the last element of each matrix is within its slice, and the rows of `sum` do not overlap.
    unsafe {
        matrixmultiply::sgemm(m, k, n, 1.0, a.as_ptr(), ar, ac, b.as_ptr(), br, bc, 1.0, sum.as_mut_ptr(), step, 1)
    }
}

fn add(states: &mut [f32], more: &[f32]) {
    states.iter_mut().zip(more).for_each(|(state, more)| *state += more);
}

fn softmax(scores: &mut [f32], scale: f32) {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = ((*score - highest) * scale).exp());
    let share = scores.iter().sum::<f32>().recip();
    scores.iter_mut().for_each(|score| *score *= share);
}

/// With formula 7.1.28 of Abramowitz and Stegun for erf. It needs no exponential, so the compiler vectorises it.
fn gelu(value: f32) -> f32 {
    const TERMS: [f32; 6] = [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2];
    let x = value.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let base = 1.0 + TERMS.iter().fold(0.0, |sum, term| (sum + term) * x);
    let sixteenth_power = (0..4).fold(base, |power, _| power * power);
    0.5 * (value + value.abs() * (1.0 - sixteenth_power.recip()))
}
