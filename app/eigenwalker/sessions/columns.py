"""What the tables of any task say about sessions and trials, so that a name means the same in all of them."""

from eigenwalker.tabular.table import Column

SESSION = Column("session", "integer", "The session's number, the same in every export. It opens nothing.")
WALKER = Column("walker", "text", "The walker's id in its set.")
TRIAL = Column("trial", "integer", "The trial's place in the session, from 0.")
VIEW = Column("view", "integer", "Degrees from frontal.")
RESPONSE_MS = Column("response_ms", "integer", "Milliseconds from the walker's first frame to the answer.")
PRACTICE = Column("practice", "boolean", "A practice trial, which no result counts.")
ANSWERED_AT = Column("answered_at", "time", "When the server stored the answer.")
HIDDEN_MS = Column(
    "hidden_ms", "integer", "Milliseconds for which the page was hidden during this row's trials."
)
REPEATED = Column("repeated", "boolean", "Another session of this person counts, so no result uses this one.")
EXCLUDED = Column(
    "excluded", "boolean", "The study's owner has excluded this person, so no result uses them."
)
CARRIER = Column("carrier", "text", "The id of the walker that was moved along the axis, or `average`.")
HIGH_SIDE = Column("high_side", "text", "Where the walker that is higher on the axis was: left or right.")
CHOICE = Column("choice", "text", "The walker that was picked as nearer the high label: left or right.")
PERSON = (
    Column("age", "integer", "The rater's age in years, if given."),
    Column("sex", "text", "The rater's sex, if given."),
    Column("country", "text", "The rater's country as an ISO 3166 code, if given."),
    Column("language", "text", "The language in which the session began, such as de."),
    Column("direction", "text", "ltr or rtl: how its buttons ran from the low end to the high."),
)
DEVICE = (
    Column("refresh_hz", "number", "The display's refresh rate."),
    Column("pixel_ratio", "number", "Device pixels for each CSS pixel."),
    Column("viewport_width", "integer", "The window's width in CSS pixels."),
    Column("viewport_height", "integer", "The window's height in CSS pixels."),
    Column("card_px", "number", "A bank card's long side in CSS pixels, at the last calibration."),
    Column("distance_cm", "number", "The viewing distance given at the last calibration."),
)
# Among the details that `static/js/runner/viewing.js` sends with a study's answers.
SHOWN = (
    Column("shown_ms", "number", "Milliseconds for which the walker was on the screen."),
    Column("dropped_frames", "number", "The screen's refreshes that the page missed in that time."),
    Column("walker_px", "number", "The set's average walker from floor to head, in CSS pixels."),
    Column("walker_deg", "number", "The same in degrees of visual angle, if the screen was calibrated."),
)
