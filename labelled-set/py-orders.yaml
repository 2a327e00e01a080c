before:
  orders.py: |
    NEXT = {
        "new": {"paid", "cancelled"},
        "paid": {"shipped", "cancelled"},
        "shipped": set(),
        "cancelled": set(),
    }


    def move(order, state):
        if state not in NEXT[order["state"]]:
            raise ValueError(f"cannot go from {order['state']} to {state}")
        order["state"] = state
after:
  orders.py: |
    # An order that the fraud check puts on hold is later released to "paid", or cancelled.
    NEXT = {
        "new": {"paid", "cancelled"},
        "paid": {"shipped", "cancelled", "on_hold"},
        "on_hold": {"on_hold"},
        "shipped": set(),
        "cancelled": set(),
    }


    def move(order, state):
        if state not in NEXT[order["state"]]:
            raise ValueError(f"cannot go from {order['state']} to {state}")
        order["state"] = state


    def hold(order, reason):
        move(order, "on_hold")
        order["hold_reason"] = reason
defect:
  file: orders.py
  why: The new state has no way out, so an order on hold can be neither released nor cancelled.
  code: '"on_hold": {"on_hold"},'
  fix: '"on_hold": {"paid", "cancelled"},'
proof:
  run: python3 -B
  script: |
    import orders
    order = {"state": "paid"}
    orders.hold(order, "address")
    assert "paid" in orders.NEXT[order["state"]]
