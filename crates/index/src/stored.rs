//! An index as bytes, for its host to keep between runs: its layers, and the state that ties them to the files.

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;

use crate::layer::Layer;
use crate::scan::Survey;
use crate::view::Notes;
use crate::{Error, FORMAT, Host, Index, LayerId, NodeId, View, codec};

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
        if index.survey.is_plain() && numbers_agree(&index.view) { Ok(index) } else { Err(Error::Damaged) }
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

/// Whether each symbol's number leads back to it. Otherwise a symbol could be its own ancestor.
fn numbers_agree(view: &View) -> bool {
    view.stack.files().all(|(layer, row)| {
        let leads_back = |(index, id): &(usize, NodeId)| {
            let node = view.try_node(*id).filter(|_| id.index() < view.node_bound());
            node.is_some_and(|node| (node.file, node.symbol.index()) == (row.id, *index))
        };
        layer.numbers(&row).enumerate().filter(leads_back).count() == row.symbol_count as usize
    })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryHost;
    use crate::layer::{Contents, LayerWriter, Packed, Record, Source, pack};

    #[test]
    fn a_forged_layer_in_which_symbols_share_a_number_is_refused() {
        let host = Arc::new(MemoryHost::default());
        let language = codegraph_languages::Language::by_id("python").unwrap();
        let facts = language.extract(b"def f(): pass").unwrap();
        let open_with = |numbers: [u32; 2]| {
            let source = Source { path: "a.py".into(), language, size: 13, modified: 0, content_hash: 0 };
            let mut record = Record::new(source, codegraph_facts::Facts::read(&facts).unwrap());
            let (mut writer, [outline, detail]) = (LayerWriter::new(&*host, 1).unwrap(), pack(&facts));
            (record.outline, record.detail) = writer.add_facts(Packed { outline: &outline, detail: &detail }).unwrap();
            record.numbers = numbers.map(NodeId).into();
            let contents = Contents { records: vec![record], file_bound: 1, node_bound: 2, ..Contents::default() };
            let layers = vec![Arc::new(writer.finish(&*host, contents).unwrap())];
            let forged = Index::from_parts(host.clone(), layers, Notes::default(), Survey::default());
            Index::from_bytes(host.clone(), forged.to_bytes().into())
        };
        assert!(open_with([0, 1]).is_ok());
        assert!(matches!(open_with([1, 1]), Err(Error::Damaged)));
    }
}
