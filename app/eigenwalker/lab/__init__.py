"""The form-perception experiments, run as studies."""
