from sqlalchemy import Column, Table, Text

from eigenwalker.db.schema import metadata

# Facts about the installation as a whole, such as which set visitors rate.
site_facts = Table(
    "site_facts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
