before:
  waiting.py: |
    from typing import Optional


    def position(queue: list[str], name: str) -> Optional[int]:
        return queue.index(name) if name in queue else None
after:
  waiting.py: |
    from typing import Optional


    def position(queue: list[str], name: str) -> Optional[int]:
        return queue.index(name) if name in queue else None


    def leave(queue: list[str], name: str) -> bool:
        """Returns whether the name was in the queue."""
        index = position(queue, name)
        if not index:
            return False
        del queue[index]
        return True
defect:
  file: waiting.py
  why: Position 0 is taken for "not found".
  code: "if not index:"
  fix: "if index is None:"
proof:
  run: python3 -B
  script: |
    from waiting import leave
    assert leave(["first", "second"], "first")
