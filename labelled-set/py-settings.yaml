before:
  settings.py: |
    DEFAULTS = {"debug": False, "mail": {"host": "localhost", "port": 25}}


    def settings_for(tenant):
        return {**DEFAULTS, **tenant}
after:
  settings.py: |
    DEFAULTS = {"debug": False, "mail": {"host": "localhost", "port": 25}}


    def settings_for(tenant):
        """A tenant may override single keys of a section."""
        merged = dict(DEFAULTS)
        for key, value in tenant.items():
            if isinstance(value, dict) and isinstance(merged.get(key), dict):
                merged[key].update(value)
            else:
                merged[key] = value
        return merged
defect:
  file: settings.py
  why: A shallow copy lets one caller's overrides into the defaults.
  code: |-
    merged = dict(DEFAULTS)
        for key, value in tenant.items():
            if isinstance(value, dict) and isinstance(merged.get(key), dict):
                merged[key].update(value)
  fix: |-
    merged = dict(DEFAULTS)
        for key, value in tenant.items():
            if isinstance(value, dict) and isinstance(merged.get(key), dict):
                merged[key] = {**merged[key], **value}
proof:
  run: python3 -B
  script: |
    from settings import settings_for
    settings_for({"mail": {"port": 587}})
    assert settings_for({})["mail"]["port"] == 25
