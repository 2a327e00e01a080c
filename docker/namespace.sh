#!/bin/sh
# Creates the default namespace. History is Plimsoll's record, so it is kept for a hundred years, not for days.
set -eu

if temporal operator namespace describe --namespace default >/dev/null 2>&1; then
  action=update
else
  action=create
fi
temporal operator namespace "$action" --namespace default --retention 36500d
