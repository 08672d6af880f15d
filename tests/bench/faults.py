"""The fault scenarios at full size. Each raises if what must hold does not."""

from tests.bench.figures import scratch, scratch_storage
from tests.faults.races import race, race_to_the_cap
from tests.faults.scenarios import crowd, kill_under_load
from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import variables


def races(store, storage, empty_storage, rounds):
    print(f"Two servers and three people on {store}: {race(storage, rounds):,} races, with nothing doubled or lost")
    print(f"Racing to a space's cap on {store}: {race_to_the_cap(empty_storage)} rooms fitted, and the count is exact")


def main():
    with scratch() as path:
        writes = kill_under_load(path, kills=200).total()
        print(f"200 kills: all {writes:,} acknowledged writes are there, and the file is sound")
    with scratch() as path:
        rounds = crowd(path, clients=100, people=5, seconds=60)
        print(f"100 clients of five people for a minute: {rounds:,} rounds, no errors, totals add up")
    with scratch_storage() as storage, scratch_storage() as empty:
        races("SQLite", storage, empty, rounds=100)
    with moto_server(), fresh_table() as table, fresh_table() as empty:
        races("DynamoDB (moto)", variables(table=table), variables(table=empty), rounds=2)
