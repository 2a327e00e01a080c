before:
  tickets.py: |
    class Ticket:
        def __init__(self, title):
            self.title = title

        def __str__(self):
            return self.title
after:
  tickets.py: |
    class Ticket:
        def __init__(self, title, urgent=False, labels=[]):
            self.labels = labels
            self.title = title
            if urgent:
                self.labels.append("urgent")

        def __str__(self):
            return " ".join([self.title, *(f"#{label}" for label in self.labels)])
defect:
  file: tickets.py
  why: The default list is shared by every ticket that takes it.
  code: |-
    def __init__(self, title, urgent=False, labels=[]):
            self.labels = labels
  fix: |-
    def __init__(self, title, urgent=False, labels=()):
            self.labels = list(labels)
proof:
  run: python3 -B
  script: |
    from tickets import Ticket
    Ticket("fire", urgent=True)
    assert str(Ticket("typo")) == "typo"
