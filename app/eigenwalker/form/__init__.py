"""Hybrid form stimuli and the Bayesian observer of Thurman & Lu (2016)."""
