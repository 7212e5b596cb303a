#!/bin/sh
# Makes the namespace in TEMPORAL_NAMESPACE, with Redraft's search attributes. It can be run again.
set -eu

# The server takes a while to start, and some seconds more to know of a new namespace.
patiently() {
  for _ in $(seq 60); do
    "$@" && return
    sleep 2
  done
  return 1
}

patiently temporal operator cluster health
temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null 2>&1 ||
  temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 720h
for name in RedraftStatus RedraftReviewState RedraftUser RedraftSkill; do
  patiently temporal operator search-attribute create --namespace "$TEMPORAL_NAMESPACE" --name "$name" --type Keyword
done
