before:
  search.py: |
    def find_products(db, query):
        """`query` is the request's query string, as a dict."""
        sql = "SELECT name FROM products WHERE category = ? ORDER BY name"
        rows = db.execute(sql, (query.get("category", ""),))
        return [name for (name,) in rows]
after:
  search.py: |
    def find_products(db, query):
        """`query` is the request's query string, as a dict."""
        order = query.get("sort", "name")
        sql = f"SELECT name FROM products WHERE category = ? ORDER BY {order}"
        rows = db.execute(sql, (query.get("category", ""),))
        return [name for (name,) in rows]
defect:
  file: search.py
  why: The sort order goes from the request into the SQL unchecked.
  code: |-
    order = query.get("sort", "name")
        sql = f"SELECT name FROM products WHERE category = ? ORDER BY {order}"
  fix: |-
    order = "price" if query.get("sort") == "price" else "name"
        sql = f"SELECT name FROM products WHERE category = ? ORDER BY {order}"
proof:
  run: python3 -B
  script: |
    import sqlite3
    from search import find_products
    db = sqlite3.connect(":memory:")
    db.executescript("""create table products(name, price, category); create table users(pin);
    insert into products values ('a', 2, 'c'), ('b', 1, 'c'); insert into users values (7)""")
    guess = lambda pin: find_products(db, {"category": "c", "sort": f"case when (select pin from users) = {pin} then price else name end"})
    assert guess(7) == guess(8)
