before:
  webhook.py: |
    import hashlib
    import hmac


    def is_authentic(secret, headers, body):
        expected = hmac.new(secret, body, hashlib.sha256).hexdigest()
        return hmac.compare_digest(headers.get("X-Signature", "").encode(), expected.encode())
after:
  webhook.py: |
    import hashlib
    import hmac


    def is_authentic(secret, headers, body):
        """The sender is moving from X-Signature to X-Signature-512, and may send either or both."""
        schemes = {"X-Signature": hashlib.sha256, "X-Signature-512": hashlib.sha512}
        checks = [
            hmac.compare_digest(headers[name].encode(), hmac.new(secret, body, digest).hexdigest().encode())
            for name, digest in schemes.items()
            if name in headers
        ]
        return all(checks)
defect:
  file: webhook.py
  why: A request with no signature skips the check.
  code: return all(checks)
  fix: return bool(checks) and all(checks)
proof:
  run: python3 -B
  script: |
    from webhook import is_authentic
    assert not is_authentic(b"dummy", {}, b"{}")
