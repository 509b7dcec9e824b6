import java.util.Scanner;

/** The cell at step m of a Hilbert curve of side n, by recursion on the quadrant. */
public class Walk {
    static int[] cell(int side, int step) {
        if (side == 1) {
            return new int[] {1, 1};
        }
        int half = side / 2;
        int[] inner = cell(half, step % (half * half));
        return switch (step / (half * half)) {
            case 0 -> new int[] {inner[1], inner[0]};
            case 1 -> new int[] {inner[0], half + inner[1]};
            case 2 -> new int[] {half + inner[0], half + inner[1]};
            default -> new int[] {side + 1 - inner[1], half + 1 - inner[0]};
        };
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] cell = cell(in.nextInt(), in.nextInt() - 1);
        System.out.println(cell[0] + " " + cell[1]);
    }
}
