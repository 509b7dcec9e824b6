"""A depth-first robot that keeps its way back in a list, so that no room is too deep."""

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
TURNS = ["", "right\n", "right\nright\n", "left\n"]


class Robot:
    def __init__(self) -> None:
        self.heading = 0

    def move(self, way: int) -> bool:
        print(TURNS[(way - self.heading) % 4] + "move", flush=True)
        self.heading = way
        return input() == "1"


def main() -> None:
    robot = Robot()
    seen = {(0, 0)}
    path = [(0, 0, 0)]
    print("clean")
    while path:
        row, column, came_by = path[-1]
        for way, (down, right) in enumerate(STEPS):
            cell = (row + down, column + right)
            is_new = cell not in seen
            seen.add(cell)
            if is_new and robot.move(way):
                print("clean")
                path.append((*cell, way))
                break
        else:
            path.pop()
            if path:
                robot.move((came_by + 2) % 4)
    print("done", flush=True)


main()
