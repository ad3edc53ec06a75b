"""The engine, the tables and the durable writer."""
