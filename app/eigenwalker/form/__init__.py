"""Form perception after Thurman & Lu (2016): hybrid stimuli, their experiments and a Bayesian observer."""
