import java.util.Scanner;

/** Wrong: the last quadrant is mirrored. It passes both of the judge's samples. */
public class Mirrored {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int side = in.nextInt();
        int step = in.nextInt() - 1;
        int x = 0;
        int y = 0;
        for (int half = 1; half < side; half *= 2, step /= 4) {
            int[] newX = {y, x, half + x, half + y};
            int[] newY = {x, half + y, half + y, half - 1 - x};
            x = newX[step % 4];
            y = newY[step % 4];
        }
        System.out.println((x + 1) + " " + (y + 1));
    }
}
