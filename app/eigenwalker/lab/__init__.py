"""The form experiments as studies: what a session is shown, and a study's answers for analysis."""
