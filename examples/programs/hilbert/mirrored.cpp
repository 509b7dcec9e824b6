// Wrong: the last quadrant is mirrored. It passes both of the judge's samples.
#include <iostream>
#include <utility>

static std::pair<int, int> cell(int side, int step) {
    if (side == 1) return {1, 1};
    const int half = side / 2, cells = half * half;
    const auto [x, y] = cell(half, step % cells);
    switch (step / cells) {
        case 0: return {y, x};
        case 1: return {x, half + y};
        case 2: return {half + x, half + y};
        default: return {half + y, half + 1 - x};
    }
}

int main() {
    int n = 0, m = 0;
    std::cin >> n >> m;
    const auto [x, y] = cell(n, m - 1);
    std::cout << x << ' ' << y << '\n';
}
