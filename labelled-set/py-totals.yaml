before:
  totals.py: |
    def summary(orders):
        paid = [order for order in orders if order["paid"]]
        return {"total": sum(order["cents"] for order in paid)}
after:
  totals.py: |
    def summary(orders):
        paid = (order for order in orders if order["paid"])
        count = sum(1 for _ in paid)
        total = sum(order["cents"] for order in paid)
        return {
            "count": count,
            "total": total,
            "average": total // count if count else 0,
        }
defect:
  file: totals.py
  why: The generator is used up by the count, so the total is always 0.
  code: |-
    paid = (order for order in orders if order["paid"])
        count = sum(1 for _ in paid)
        total = sum(order["cents"] for order in paid)
  fix: |-
    paid = [order for order in orders if order["paid"]]
        count = len(paid)
        total = sum(order["cents"] for order in paid)
proof:
  run: python3 -B
  script: |
    from totals import summary
    assert summary([{"paid": True, "cents": 250}])["total"] == 250
