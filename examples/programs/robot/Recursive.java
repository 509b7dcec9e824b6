import java.util.HashSet;
import java.util.Scanner;
import java.util.Set;

/** A depth-first robot. Its route is right, but a large room overflows a stack of 1 MiB. */
public class Recursive {
    static final int[] ROWS = {-1, 0, 1, 0};
    static final int[] COLUMNS = {0, 1, 0, -1};
    static final Scanner ANSWERS = new Scanner(System.in);
    static final Set<String> SEEN = new HashSet<>();

    static boolean move() {
        System.out.println("move");
        return ANSWERS.nextLine().equals("1");
    }

    static void visit(int row, int column, int heading) {
        System.out.println("clean");
        SEEN.add(row + "," + column);
        for (int turns = 0; turns < 4; turns++) {
            int way = (heading + turns) % 4;
            int nextRow = row + ROWS[way];
            int nextColumn = column + COLUMNS[way];
            if (!SEEN.contains(nextRow + "," + nextColumn) && move()) {
                visit(nextRow, nextColumn, way);
                System.out.println("right\nright");
                move();
                System.out.println("right\nright");
            }
            System.out.println("right");
        }
    }

    public static void main(String[] args) {
        visit(0, 0, 0);
        System.out.println("done");
    }
}
