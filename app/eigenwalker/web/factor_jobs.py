"""What the factor routes ask of a worker process."""

from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from eigenwalker.db.database import Database
from eigenwalker.exports.analysis_figures import FACTOR_FIGURES, draw_map
from eigenwalker.exports.factor_tables import factor_tables
from eigenwalker.exports.formats import TableFormat
from eigenwalker.render.figures import render_figure
from eigenwalker.traits.factors import FactorOptions, TraitFactors, trait_factors
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import open_pool
from eigenwalker.web.factor_view import factor_view
from eigenwalker.web.replies import to_json


@dataclass(frozen=True)
class FactorJobs:
    database: Database
    researcher_id: int
    filters: Filters
    options: FactorOptions

    def analyse(self) -> TraitFactors:
        with open_pool(self.database, self.researcher_id, self.filters) as pool:
            return trait_factors(pool, self.options)

    def view(self) -> dict[str, Any]:
        return factor_view(self.analyse())

    def write_json(self, file: IO[bytes]) -> None:
        file.write(to_json(self.analyse().to_json()))

    def write_table(self, table: str, format: TableFormat, file: IO[bytes]) -> None:
        format.write(factor_tables(self.analyse())[table], file)

    def figure(self, figure: str, format: str, across: int, up: int) -> bytes:
        found = self.analyse()
        draw = partial(draw_map, across=across, up=up) if figure == "map" else FACTOR_FIGURES[figure]
        drawing = partial(draw, found.labelled)
        return render_figure(drawing, format, simulated=found.simulated, caption=found.caption)
