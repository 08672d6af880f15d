"""Long logs, made faster than one call at a time."""

from core.arena.turn_taking import Floor


def fill(world, room, contents):
    def say(work, some):
        floor = Floor(work, room)
        for content in some:
            floor.say(floor.room.names[floor.room.cursor % 2], content)
        floor.save()

    step = 90 if len(contents[0]) < 1000 else 10
    for start in range(0, len(contents), step):
        world.engine.run(say, contents[start : start + step])


def numbered(count):
    return [f"Point {number}" for number in range(1, count + 1)]
