# Temporal's run-time settings. The server does not start without this file.
frontend.enableServerVersionCheck:
  - value: false
# Plimsoll registers its search attributes on first use, and needs them at once.
system.forceSearchAttributesCacheRefreshOnRead:
  - value: true
