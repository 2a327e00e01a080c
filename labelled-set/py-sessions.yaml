before:
  sessions.py: |
    IDLE_SECONDS = 30 * 60


    def is_live(session, now):
        return not session["revoked"]
after:
  sessions.py: |
    IDLE_SECONDS = 30 * 60


    def is_live(session, now):
        """`now` and the session's `seen` are datetimes in UTC."""
        if session["revoked"]:
            return False
        idle = now - session["seen"]
        return idle.seconds < IDLE_SECONDS
defect:
  file: sessions.py
  why: timedelta.seconds leaves out the days, so an old session is valid again for half an hour each day.
  code: return idle.seconds < IDLE_SECONDS
  fix: return idle.total_seconds() < IDLE_SECONDS
proof:
  run: python3 -B
  script: |
    from datetime import datetime
    from sessions import is_live
    assert not is_live({"revoked": False, "seen": datetime(2024, 1, 1, 9)}, datetime(2024, 1, 8, 9, 5))
