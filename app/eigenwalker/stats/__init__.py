"""Reliability and factor analysis."""
