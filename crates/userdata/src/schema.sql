-- Format 1. Times are milliseconds since 1970, and lists are JSON. A `key` is its name in lower case and NFC.
-- Kinds are not constrained here, so that a new one needs no new format.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE notes (
  -- Never given out twice, so that a stale number cannot forget another note.
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  text TEXT NOT NULL,
  tags TEXT NOT NULL,
  created INTEGER NOT NULL,
  expires INTEGER,
  UNIQUE (kind, text)
) STRICT;

CREATE TABLE concepts (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  summary TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;

CREATE TABLE relations (
  source INTEGER NOT NULL REFERENCES concepts ON DELETE CASCADE,
  relation TEXT NOT NULL,
  target INTEGER NOT NULL REFERENCES concepts ON DELETE CASCADE,
  PRIMARY KEY (source, relation, target)
) STRICT;

CREATE TABLE attachments (
  concept INTEGER NOT NULL REFERENCES concepts ON DELETE CASCADE,
  -- The public id of a symbol or file.
  target TEXT NOT NULL,
  -- A JSON object: where the target was last seen, and what it looked like.
  trace TEXT NOT NULL,
  PRIMARY KEY (concept, target)
) STRICT;

CREATE TABLE sources (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  -- Relative to the project if it is inside it, and null for files that were dropped on the app.
  place TEXT,
  indexed INTEGER NOT NULL
) STRICT;

CREATE TABLE documents (
  id INTEGER PRIMARY KEY,
  source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
  path TEXT NOT NULL,
  kind TEXT NOT NULL,
  size INTEGER NOT NULL,
  -- Changes when the file does. Null if that cannot be promised.
  stamp INTEGER,
  text TEXT,
  UNIQUE (source, path)
) STRICT;

CREATE VIRTUAL TABLE words USING fts5(
  path, text, content = documents, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);

-- A document is never updated, only deleted and inserted.
CREATE TRIGGER document_added AFTER INSERT ON documents BEGIN
  INSERT INTO words (rowid, path, text) VALUES (new.id, new.path, new.text);
END;

CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
  INSERT INTO words (words, rowid, path, text) VALUES ('delete', old.id, old.path, old.text);
END;

-- A query with the files that its answer put first, or a read or an edit of the file that is its subject.
CREATE TABLE events (
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  files TEXT NOT NULL,
  PRIMARY KEY (kind, at, subject)
) STRICT, WITHOUT ROWID;

CREATE TABLE feedback (query TEXT PRIMARY KEY, files TEXT NOT NULL, at INTEGER NOT NULL) STRICT;

-- For the model that the setting `model` names. A vector has a signed byte for each dimension.
CREATE TABLE embeddings (symbol TEXT PRIMARY KEY, text_hash INTEGER NOT NULL, vector BLOB NOT NULL) STRICT;
