before:
  limits.py: |
    LIMITS = {"name": 20, "city": 40, "bio": 500}


    def too_long(form):
        return [field for field, limit in LIMITS.items() if len(form.get(field, "")) > limit]
after:
  limits.py: |
    LIMITS = {"name": 20, "city": 40, "bio": 500}


    def build_rules():
        rules = {}
        for field, limit in LIMITS.items():
            rules[field] = lambda value: len(value) <= limit
        return rules


    RULES = build_rules()


    def too_long(form):
        return [field for field, rule in RULES.items() if not rule(form.get(field, ""))]
defect:
  file: limits.py
  why: Each lambda sees the loop's last field and limit.
  code: "rules[field] = lambda value: len(value) <= limit"
  fix: "rules[field] = lambda value, limit=limit: len(value) <= limit"
proof:
  run: python3 -B
  script: |
    from limits import too_long
    assert too_long({"name": "x" * 21}) == ["name"]
