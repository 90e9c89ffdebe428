//! Search, ranking, paths, impact and packing over an index.
