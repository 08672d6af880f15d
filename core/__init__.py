import brain_fight.old_name_importer  # noqa: F401 - keeps released names importable
