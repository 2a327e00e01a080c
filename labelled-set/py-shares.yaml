before:
  shares.py: |
    def split(cents, people):
        """Whole shares that add up to `cents`, the larger ones first."""
        if cents < 0 or people < 1:
            raise ValueError("nothing to split, or nobody to split it among")
        shares = [0] * people
        for cent in range(cents):
            shares[cent % people] += 1
        return shares
after:
  shares.py: |
    def split(cents, people):
        """Whole shares that add up to `cents`, the larger ones first."""
        if cents < 0 or people < 1:
            raise ValueError("nothing to split, or nobody to split it among")
        each, extra = divmod(cents, people)
        return [each + 1] * extra + [each] * (people - extra)
proof:
  run: python3 -B
  script: |
    from shares import split
    for cents in range(20):
        for people in range(1, 7):
            assert split(cents, people) == [len(range(i, cents, people)) for i in range(people)]
