"""A rating task in oTree, for comparison. `benchmarks.otree` runs it in an environment of its own."""

SESSION_CONFIGS = [{"name": "rating", "app_sequence": ["rating"], "num_demo_participants": 1}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 0, "participation_fee": 0}
LANGUAGE_CODE = "en"
SECRET_KEY = "benchmark"
