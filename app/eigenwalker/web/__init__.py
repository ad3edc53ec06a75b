"""The site and its HTTP interface: parse, call one function below, present."""
