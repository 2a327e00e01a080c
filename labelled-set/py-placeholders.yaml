before:
  users.py: |
    def names_of(db, ids):
        """`db` is a sqlite3 connection, and `ids` a list of at most 100 integers."""
        names = {}
        for user_id in ids:
            row = db.execute("SELECT name FROM users WHERE id = ?", (user_id,)).fetchone()
            if row:
                names[user_id] = row[0]
        return names
  schema.sql: |
    CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
after:
  users.py: |
    def names_of(db, ids):
        """`db` is a sqlite3 connection, and `ids` a list of at most 100 integers."""
        if not ids:
            return {}
        marks = ", ".join("?" for _ in ids)
        found = dict(db.execute(f"SELECT id, name FROM users WHERE id IN ({marks})", ids))
        return {user_id: found[user_id] for user_id in ids if user_id in found}
proof:
  run: python3 -B
  script: |
    import sqlite3
    from users import names_of
    db = sqlite3.connect(":memory:")
    db.executescript(open("schema.sql").read() + "insert into users values (1, 'a'), (2, 'b')")
    assert list(names_of(db, [2, 9, 1, 2]).items()) == [(2, "b"), (1, "a")] and names_of(db, []) == {}
