before:
  bookings.py: |
    from collections import namedtuple

    # Half open: a booking may start at the minute that another ends.
    Booking = namedtuple("Booking", "room start end")


    def book(calendar, wanted):
        if wanted.start >= wanted.end:
            raise ValueError("a booking must end after it starts")
        calendar.append(wanted)
        return True
after:
  bookings.py: |
    from collections import namedtuple

    # Half open: a booking may start at the minute that another ends.
    Booking = namedtuple("Booking", "room start end")


    def clashes(a, b):
        if a.room != b.room:
            return False
        return b.start <= a.start < b.end or b.start < a.end <= b.end


    def book(calendar, wanted):
        if wanted.start >= wanted.end:
            raise ValueError("a booking must end after it starts")
        if any(clashes(wanted, other) for other in calendar):
            return False
        calendar.append(wanted)
        return True
defect:
  file: bookings.py
  why: The test misses a booking that wholly contains the other.
  code: return b.start <= a.start < b.end or b.start < a.end <= b.end
  fix: return a.start < b.end and b.start < a.end
proof:
  run: python3 -B
  script: |
    from bookings import Booking, book
    assert not book([Booking("r", 10, 11)], Booking("r", 9, 12))
