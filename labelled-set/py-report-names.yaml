before:
  reports.py: |
    import os


    def report_files(folder):
        return sorted(name for name in os.listdir(folder) if name.endswith(".csv"))
after:
  reports.py: |
    import os


    def report_files(folder):
        return sorted(name for name in os.listdir(folder) if name.endswith(".csv"))


    def title_of(name):
        """monthly_report.csv becomes Monthly report."""
        stem = name.rstrip(".csv")
        words = stem.replace("_", " ")
        return words.capitalize()


    def menu(folder):
        return [(title_of(name), name) for name in report_files(folder)]
defect:
  file: reports.py
  why: rstrip takes a set of characters and no suffix, so it eats the end of names such as sales.csv.
  code: stem = name.rstrip(".csv")
  fix: stem = name.removesuffix(".csv")
proof:
  run: python3 -B
  script: |
    from reports import title_of
    assert title_of("sales.csv") == "Sales"
