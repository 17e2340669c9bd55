-- One row a code node, in the same slot.
CREATE TABLE symbols (
    slot INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_line INTEGER NOT NULL,
    name_column INTEGER NOT NULL,
    signature TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX symbols_name ON symbols (name);
