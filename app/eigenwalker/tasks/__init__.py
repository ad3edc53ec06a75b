"""The kinds of trial, one folder each."""
