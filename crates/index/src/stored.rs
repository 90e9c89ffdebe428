//! An index as bytes, for its host to keep between runs: its layers, and the state that ties them to the files.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;

use crate::layer::Layer;
use crate::scan::Survey;
use crate::view::Notes;
use crate::{Error, FORMAT, Host, Index, LayerId, View, codec};

const MAGIC: &[u8; 8] = b"CGINDEX\n";

/// Far more than an index ever has, and few enough for a level to fit a byte.
const MOST_LAYERS: usize = 64;

impl Index {
    /// From the lowest up. A layer never changes, so a store writes each once.
    pub fn layers(&self) -> impl Iterator<Item = (LayerId, &Bytes)> {
        self.view.stack.layers.iter().map(|layer| (layer.manifest.id, layer.bytes()))
    }

    /// All but the layers: which they are, the stamps, and what was skipped.
    pub fn state(&self) -> Vec<u8> {
        state_of(&self.view, &self.survey)
    }

    /// Reads next to nothing of the layers, so they must be from a place that only this user can have written.
    pub fn restore(
        host: Arc<dyn Host>,
        state: &[u8],
        mut layer: impl FnMut(LayerId) -> Option<Bytes>,
    ) -> Result<Self, Error> {
        Self::assemble(host, state, |id| Layer::open(layer(id).ok_or(Error::Damaged)?))
    }

    /// The state and the layers in one piece, without the sources.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(&self.view, &self.survey, self.view.host.identity(), &mut bytes).expect("a vector takes all");
        bytes
    }

    /// Checks every byte. After an error, start with [`Index::new`].
    pub fn from_bytes(host: Arc<dyn Host>, bytes: Bytes) -> Result<Self, Error> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotASnapshot)?;
        let mut frame = || codec::take_frame(&mut rest).ok_or(Error::Damaged);
        match codec::decode::<(u64, u64)>(frame()?).ok_or(Error::Damaged)? {
            (format, _) if format != FORMAT => return Err(Error::OtherVersion),
            (_, identity) if identity != host.identity() => return Err(Error::Foreign),
            _ => {}
        }
        let state = frame()?;
        let index = Self::assemble(host, state, |_| {
            let layer = Layer::open_untrusted(bytes.slice_ref(frame()?))?;
            // Readers make arrays of these sizes.
            let bound = layer.manifest.file_bound.max(layer.manifest.node_bound);
            if bound as usize <= bytes.len() { Ok(layer) } else { Err(Error::Damaged) }
        })?;
        if index.survey.is_plain() { Ok(index) } else { Err(Error::Damaged) }
    }

    fn assemble(
        host: Arc<dyn Host>,
        state: &[u8],
        mut open: impl FnMut(LayerId) -> Result<Layer, Error>,
    ) -> Result<Self, Error> {
        let (ids, notes, survey): (Vec<LayerId>, Notes, Survey) = codec::decode(state).ok_or(Error::Damaged)?;
        let mut layers = Vec::new();
        for id in ids {
            let layer = open(id)?;
            if layer.manifest.id != id || layers.len() == MOST_LAYERS {
                return Err(Error::Damaged);
            }
            layers.push(Arc::new(layer));
        }
        Ok(Self::from_parts(host, layers, notes, survey))
    }
}

fn state_of(view: &View, survey: &Survey) -> Vec<u8> {
    let ids: Vec<LayerId> = view.stack.layers.iter().map(|layer| layer.manifest.id).collect();
    codec::encode(&(ids, &*view.notes, survey))
}

/// Writes what [`Index::from_bytes`] reads.
pub fn write(view: &View, survey: &Survey, identity: u64, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(MAGIC)?;
    codec::write_frame(out, &codec::encode(&(FORMAT, identity)))?;
    codec::write_frame(out, &state_of(view, survey))?;
    view.stack.layers.iter().try_for_each(|layer| codec::write_frame(out, layer.bytes()))
}
