"""The library's tables, as numbered migrations. A released migration is never edited: add the next one."""

import json
import os
from pathlib import Path

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x53437574  # "SCut"

migrations = Migrations("sidecut")

# Paths are BLOBs of `os.fsencode`, because a file name need not be valid UTF-8.
_FILES = """
CREATE TABLE roots (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE);

CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root_id INTEGER NOT NULL REFERENCES roots,
    path BLOB NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'present' CHECK (state IN ('present', 'missing', 'offline')),
    size INTEGER NOT NULL, modified INTEGER NOT NULL, snippet BLOB NOT NULL,
    title TEXT, artist TEXT, album TEXT, album_artist TEXT, composer TEXT, genre TEXT,
    year INTEGER, disc INTEGER, number INTEGER, duration REAL NOT NULL,
    rating REAL, plays INTEGER, added INTEGER NOT NULL, artist_ids TEXT NOT NULL,
    has_cue_sheet INTEGER NOT NULL,
    title_key TEXT, artist_key TEXT, album_key TEXT, album_artist_key TEXT, composer_key TEXT, genre_key TEXT,
    words TEXT NOT NULL, own_terms TEXT NOT NULL, terms TEXT NOT NULL, popularity INTEGER
);
CREATE INDEX tracks_away ON tracks (state, root_id) WHERE state != 'present';
CREATE INDEX tracks_artist ON tracks (artist_key, album_key, disc, number);
CREATE INDEX tracks_album ON tracks (album_key, album_artist_key, disc, number);
CREATE INDEX tracks_album_artist ON tracks (album_artist_key, album_key, disc, number);

CREATE VIRTUAL TABLE search USING fts5(
    words, terms, content=tracks, content_rowid=id, tokenize=ascii, prefix=1, detail=none, columnsize=0
);
CREATE TRIGGER search_delete AFTER DELETE ON tracks BEGIN
    INSERT INTO search (search, rowid, words, terms) VALUES ('delete', old.id, old.words, old.terms);
END;
CREATE TRIGGER search_insert AFTER INSERT ON tracks BEGIN
    INSERT INTO search (rowid, words, terms) VALUES (new.id, new.words, new.terms);
END;
CREATE TRIGGER search_update AFTER UPDATE OF words, terms ON tracks BEGIN
    INSERT INTO search (search, rowid, words, terms) VALUES ('delete', old.id, old.words, old.terms);
    INSERT INTO search (rowid, words, terms) VALUES (new.id, new.words, new.terms);
END;

CREATE TABLE unreadable (
    path BLOB PRIMARY KEY, root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
    size INTEGER NOT NULL, modified INTEGER NOT NULL, reason TEXT NOT NULL
);
CREATE TABLE playlist_files (path BLOB PRIMARY KEY, answered INTEGER NOT NULL DEFAULT 0);
"""

_WHAT_THE_USER_MADE = """
CREATE TABLE playlists (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,
    folder TEXT NOT NULL DEFAULT '', learn INTEGER NOT NULL DEFAULT 1
);
CREATE TABLE entries (
    playlist_id INTEGER NOT NULL REFERENCES playlists DEFERRABLE INITIALLY DEFERRED,
    position INTEGER NOT NULL, track_id INTEGER REFERENCES tracks, reference TEXT,
    PRIMARY KEY (playlist_id, position), CHECK (coalesce(track_id, reference) IS NOT NULL)
) WITHOUT ROWID;
CREATE INDEX entries_track ON entries (track_id);
CREATE TABLE dismissals (
    playlist_id INTEGER NOT NULL REFERENCES playlists DEFERRABLE INITIALLY DEFERRED,
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE, PRIMARY KEY (track_id, playlist_id)
);
CREATE TABLE imports (
    playlist_id INTEGER PRIMARY KEY REFERENCES playlists DEFERRABLE INITIALLY DEFERRED,
    path BLOB NOT NULL, key TEXT NOT NULL, entries TEXT NOT NULL
);
CREATE TABLE exports (path BLOB NOT NULL, digest TEXT NOT NULL, playlist_id INTEGER NOT NULL);
CREATE TABLE exclusions (kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, value));
CREATE TABLE term_edits (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE, term TEXT NOT NULL, keep INTEGER NOT NULL,
    PRIMARY KEY (track_id, term)
);
CREATE TABLE namesakes (artist TEXT PRIMARY KEY, artist_id TEXT NOT NULL);
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"""

_WHAT_CAN_BE_COMPUTED_AGAIN = """
CREATE TABLE sounds (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    version INTEGER NOT NULL, error TEXT, descriptors TEXT,
    tempo REAL AS (json_extract(descriptors, '$.tempo')),
    key INTEGER AS (json_extract(descriptors, '$.key')),
    loudness REAL AS (json_extract(descriptors, '$.loudness')),
    brightness REAL AS (json_extract(descriptors, '$.brightness'))
);
CREATE INDEX sounds_failed ON sounds (error) WHERE error IS NOT NULL;
CREATE TABLE features (
    track_id INTEGER PRIMARY KEY REFERENCES sounds ON DELETE CASCADE,
    summary BLOB NOT NULL, frames BLOB NOT NULL
);
CREATE TABLE models (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, version TEXT NOT NULL,
    basis INTEGER NOT NULL, ready INTEGER NOT NULL DEFAULT 0, arrays BLOB NOT NULL
);
CREATE TABLE embeddings (
    model_id INTEGER NOT NULL, track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    hubness REAL NOT NULL, sound BLOB NOT NULL, ivector BLOB NOT NULL, UNIQUE (track_id, model_id)
);
CREATE TABLE answers (
    kind TEXT NOT NULL, key TEXT NOT NULL, body TEXT, fetched INTEGER NOT NULL, PRIMARY KEY (kind, key)
);
CREATE TABLE found_terms (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE, by_source TEXT NOT NULL
);
CREATE TABLE revisions (topic TEXT PRIMARY KEY, number INTEGER NOT NULL);
"""


@migrations(name="001_create")
def _create(db: Database) -> None:
    db.executescript(_FILES + _WHAT_THE_USER_MADE + _WHAT_CAN_BE_COMPUTED_AGAIN)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    # Any column of the window sorts by reading one index.
    for column in ("title_key", "composer_key", "genre_key", "year", "disc", "number"):
        db.table("tracks").create_index([column])
    for column in ("duration", "rating", "plays", "added"):
        db.table("tracks").create_index([column])
    for column in ("tempo", "key", "loudness", "brightness"):
        db.table("sounds").create_index([column])


# A track is the identity of a recording. Its row outlives the file's path, tags and absence, and forgetting.
_TRACKS = """
CREATE TABLE new_tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL DEFAULT (hex(randomblob(8))),  -- a library that is built anew uses the same ids again
    state TEXT NOT NULL DEFAULT 'present' CHECK (state IN ('present', 'missing', 'offline', 'forgotten')),
    path BLOB NOT NULL UNIQUE,
    former_path BLOB,  -- where the original was, while a copy stands in for it
    size INTEGER NOT NULL, modified INTEGER NOT NULL, touched INTEGER NOT NULL DEFAULT 0,
    snippet BLOB NOT NULL, snippet_offset INTEGER NOT NULL,
    title TEXT, artist TEXT, album TEXT, album_artist TEXT, composer TEXT, genre TEXT,
    year INTEGER, disc INTEGER, number INTEGER, duration REAL NOT NULL, bitrate INTEGER,
    artist_ids TEXT NOT NULL, has_cue_sheet INTEGER NOT NULL, file_rating REAL,
    rating REAL, plays INTEGER, added INTEGER NOT NULL, excluded INTEGER NOT NULL DEFAULT 0,
    title_key TEXT, artist_key TEXT, album_key TEXT, album_artist_key TEXT, composer_key TEXT, genre_key TEXT,
    words TEXT NOT NULL, own_terms TEXT NOT NULL, terms TEXT NOT NULL, popularity INTEGER
);
INSERT INTO sqlite_sequence SELECT 'new_tracks', seq FROM sqlite_sequence WHERE name = 'tracks';
INSERT INTO new_tracks ({kept}, uid, snippet_offset, file_rating, excluded)
    SELECT {kept}, id || ' ' || hex(substr(snippet, 1, 8)) || ' ' || size, size * 2 / 3,
           -- Only iTunes and rekordbox files could bring a rating that is not the file's own.
           CASE WHEN NOT EXISTS (SELECT 1 FROM playlist_files WHERE CAST(path AS TEXT) LIKE '%.xml')
                THEN rating END,
           CAST(id AS TEXT) IN (SELECT value FROM exclusions WHERE kind = 'track')
    FROM tracks;
DROP TABLE tracks;
ALTER TABLE new_tracks RENAME TO tracks;
CREATE INDEX tracks_away ON tracks (state) WHERE state != 'present';
CREATE INDEX tracks_excluded ON tracks (excluded) WHERE excluded;
CREATE INDEX tracks_standing_in ON tracks (former_path) WHERE former_path IS NOT NULL;
DELETE FROM exclusions WHERE kind = 'track';

CREATE TABLE merged_tracks (id INTEGER PRIMARY KEY, track_id INTEGER NOT NULL REFERENCES tracks);
CREATE INDEX merged_tracks_track ON merged_tracks (track_id);

CREATE TABLE merge_bases (
    path BLOB NOT NULL, key TEXT NOT NULL, playlist_id INTEGER NOT NULL, entries TEXT NOT NULL,
    PRIMARY KEY (path, key)
);
REPLACE INTO merge_bases SELECT path, key, playlist_id, entries FROM imports;
DROP TABLE imports;

CREATE TABLE new_unreadable (
    path BLOB PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL, touched INTEGER NOT NULL,
    reason TEXT NOT NULL
);
INSERT INTO new_unreadable SELECT path, size, modified, 0, reason FROM unreadable;
DROP TABLE unreadable;
ALTER TABLE new_unreadable RENAME TO unreadable;

DELETE FROM sounds WHERE error LIKE 'The analysis failed (%';  -- a fault of the installation, not of the file
UPDATE revisions SET topic = 'feedback' WHERE topic = 'opinions';
"""


@migrations(name="002_identity")
def _identity(db: Database) -> None:
    kept = ", ".join(column.name for column in db.table("tracks").columns if column.name != "root_id")
    indexes_and_triggers = db.execute(
        """SELECT sql FROM sqlite_master
           WHERE tbl_name = 'tracks' AND sql NOT NULL AND name NOT IN ('tracks', 'tracks_away')"""
    ).fetchall()
    db.executescript(_TRACKS.format(kept=kept))
    for (sql,) in indexes_and_triggers:
        db.execute(sql)


@migrations(name="003_tags")
def _tags(db: Database) -> None:
    """More tags, which the next scan reads, and notes on what a scan leaves out."""
    for column in ("tag_tempo REAL", "tag_key INTEGER", "gain REAL", "spoken INTEGER NOT NULL DEFAULT 0"):
        db.execute(f"ALTER TABLE tracks ADD COLUMN {column}")
    for column in ("tag_tempo", "tag_key"):
        db.execute(f"CREATE INDEX tracks_{column} ON tracks ({column}) WHERE {column} IS NOT NULL")
    db.execute("CREATE INDEX tracks_cue_sheet ON tracks (has_cue_sheet) WHERE has_cue_sheet")
    db.execute("CREATE TABLE scan_notes (path BLOB PRIMARY KEY, note TEXT NOT NULL)")


_TAGGINGS = """
CREATE TABLE taggings (
    track_id INTEGER PRIMARY KEY REFERENCES sounds ON DELETE CASCADE, version INTEGER NOT NULL,
    words TEXT, worded_by TEXT,  -- a digest of what the words were chosen by
    probabilities BLOB, embedding BLOB  -- null if the tagger failed
);
ALTER TABLE tracks ADD COLUMN heard_terms TEXT NOT NULL DEFAULT '';  -- those of `terms` with no other source
"""


@migrations(name="004_taggings")
def _taggings(db: Database) -> None:
    db.executescript(_TAGGINGS)


_DESTINATIONS = """
CREATE TABLE destinations (
    path BLOB NOT NULL UNIQUE, id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE,
    options TEXT NOT NULL, playlist_ids TEXT NOT NULL DEFAULT 'null', paused INTEGER NOT NULL DEFAULT 0,
    mount BLOB, files TEXT NOT NULL DEFAULT '[]', status TEXT NOT NULL DEFAULT '{}'
);
CREATE TABLE copies (
    path BLOB NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL, track_id INTEGER NOT NULL,
    version TEXT NOT NULL, PRIMARY KEY (path, digest)
) WITHOUT ROWID;
CREATE TABLE import_stamps (path BLOB PRIMARY KEY, stamp TEXT NOT NULL);
"""


@migrations(name="005_destinations")
def _destinations(db: Database) -> None:
    db.executescript(_DESTINATIONS)
    for (text,) in db.execute("SELECT value FROM settings WHERE key = 'settings'").fetchall():
        chosen = json.loads(text)
        if folder := chosen.pop("mirror_folder", ""):
            preset = chosen.get("export_preset", "computer")
            options = {"preset": preset, "root": chosen.get("server_root", "") if preset == "server" else ""}
            exported = (Path(os.fsdecode(path)) for (path,) in db.execute("SELECT path FROM exports"))
            place = Path(folder), ".m3u" if preset == "car" else ".m3u8"
            files = sorted({path.name for path in exported if (path.parent, path.suffix) == place})
            db.execute(
                "INSERT INTO destinations (path, name, options, files) VALUES (?, 'Exports', ?, ?)",
                [os.fsencode(folder), json.dumps(options), json.dumps(files)],
            )
            db.execute("UPDATE settings SET value = ? WHERE key = 'settings'", [json.dumps(chosen)])


@migrations(name="006_queries")
def _queries(db: Database) -> None:
    """Smart playlists, conditions on suggestions, the user's own ratings, and when a song was last played."""
    db.executescript(
        """ALTER TABLE playlists ADD COLUMN rule TEXT NOT NULL DEFAULT '';
           ALTER TABLE playlists ADD COLUMN conditions TEXT NOT NULL DEFAULT '';
           ALTER TABLE tracks ADD COLUMN rated INTEGER NOT NULL DEFAULT 0;
           ALTER TABLE tracks ADD COLUMN last_played INTEGER;
           CREATE INDEX tracks_last_played ON tracks (last_played) WHERE last_played IS NOT NULL;
           CREATE INDEX tracks_spoken ON tracks (spoken) WHERE spoken;
           CREATE TABLE smart_songs (
               playlist_id INTEGER PRIMARY KEY, state TEXT NOT NULL, track_ids TEXT NOT NULL
           );
           CREATE TABLE rankings (words TEXT PRIMARY KEY, state TEXT NOT NULL, ranking TEXT NOT NULL);"""
    )


_ADVICE = """
CREATE TABLE halves (
    playlist_id INTEGER PRIMARY KEY REFERENCES playlists DEFERRABLE INITIALLY DEFERRED,
    parent_id INTEGER NOT NULL
);
CREATE TABLE confirmations (
    playlist_id INTEGER NOT NULL REFERENCES playlists DEFERRABLE INITIALLY DEFERRED,
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE, PRIMARY KEY (track_id, playlist_id)
);
-- These two are in no backup: the first expires, and the second can be computed again.
CREATE TABLE removals (playlist_id INTEGER NOT NULL, track_id INTEGER NOT NULL, time INTEGER NOT NULL);
CREATE INDEX removals_playlist ON removals (playlist_id);
CREATE TABLE fits (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, layout TEXT NOT NULL, data BLOB NOT NULL);
"""


@migrations(name="007_advice")
def _advice(db: Database) -> None:
    db.executescript(_ADVICE)


@migrations(name="008_apart")
def _apart(db: Database) -> None:
    db.execute("ALTER TABLE playlists ADD COLUMN apart INTEGER NOT NULL DEFAULT 0")


@migrations(name="009_generations")
def _generations(db: Database) -> None:
    db.executescript(
        """DROP TABLE fits;
           CREATE TABLE fits (
               name TEXT NOT NULL, stamp TEXT NOT NULL, layout TEXT NOT NULL, data BLOB NOT NULL,
               PRIMARY KEY (name, stamp)
           );
           CREATE INDEX sounds_analysed ON sounds (track_id, version) WHERE error IS NULL;
           CREATE INDEX tracks_ending ON tracks (lower(CAST(substr(path, -5) AS TEXT)));"""
    )
