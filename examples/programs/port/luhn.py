"""The original of a port: prints the Luhn check digit of each line of digits."""

import sys


def check_digit(digits: str) -> int:
    total = 0
    for place, digit in enumerate(reversed(digits)):
        total += sum(divmod(int(digit) * (2 - place % 2), 10))
    return -total % 10


for line in sys.stdin:
    print(check_digit(line.strip()), flush=True)
