import brain_fight.old_name_importer  # noqa: F401 - keeps released names importable

__version__ = "1.0.0"
