"""``lexlib supplement``: choosing the runs, and saying what is packed."""

import argparse

from lexlib.batch import saved, schedule, supplement
from lexlib.errors import InputError


def run(options: argparse.Namespace) -> int:
    """Pack the runs that the options choose."""
    given, profile = dict(options.parameters), options.profile
    if given and options.places:
        raise InputError("give --from or -p, not both: a folder's runs have their own parameters")
    if not (profile or given or options.places):
        profile = saved.latest_profile(options.studies)
    runs = saved.find(options.studies, profile, given, options.places)
    for one in runs:
        print(f"Using {schedule.place(one.path)} ({one.record['profile']} profile)")
        if stale := one.stale():
            print(f"  It is older than {saved.few(stale)}: consider running it again")
        if one.interactive:
            print("  It is interactive, and is marked so: Run All gives a run that can be repeated")
    for paragraph in supplement.write(runs, options.out, options.trials):
        print(paragraph.replace("`", ""))
    print(f"Wrote {options.out}")
    return 0
