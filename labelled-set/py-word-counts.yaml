before:
  words.py: |
    def counts(text):
        found = {}
        for word in text.lower().split():
            found[word] = found.get(word, 0) + 1
        return found
after:
  words.py: |
    from collections import Counter


    def counts(text):
        return dict(Counter(text.lower().split()))
proof:
  run: python3 -B
  script: |
    from words import counts
    assert counts("b A a") == {"b": 1, "a": 2} and counts("") == {}
