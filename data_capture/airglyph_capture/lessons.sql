-- Lessons. They share the boards' file so that a choice and its habit are stored as one.

CREATE TABLE lessons (
    lesson INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL,  -- the library or model that was served
    writer TEXT,            -- whose habit it is; NULL if it counts for everyone
    label TEXT NOT NULL,
    time INTEGER NOT NULL,  -- Unix seconds
    undone INTEGER NOT NULL DEFAULT 0,
    drawing BLOB NOT NULL   -- MessagePack: [[[columns, little-endian float 64 rows], ...], image or nil]
);
CREATE INDEX lessons_by_writer ON lessons (subject, writer, undone);

-- A lesson given on a board is undone and redone with its edit, and outlives the undo history.
CREATE TABLE lesson_edits (edit INTEGER PRIMARY KEY REFERENCES edits ON DELETE CASCADE, lesson INTEGER NOT NULL);

CREATE TRIGGER flip_lesson AFTER UPDATE OF undone ON edits BEGIN
    UPDATE lessons SET undone = new.undone WHERE lesson = (SELECT lesson FROM lesson_edits WHERE edit = new.edit);
END;

CREATE TRIGGER drop_undone_lesson BEFORE DELETE ON edits WHEN old.undone BEGIN
    DELETE FROM lessons WHERE lesson = (SELECT lesson FROM lesson_edits WHERE edit = old.edit);
END
