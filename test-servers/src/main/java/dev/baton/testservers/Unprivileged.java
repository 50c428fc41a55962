package dev.baton.testservers;

import dev.baton.testkit.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL and PgBouncer refuse to run as root, so root runs them as nobody. */
public final class Unprivileged {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final String NOBODY = "65534";

    private Unprivileged() {}

    public static void handOver(Path directory) {
        if (ROOT) {
            Child.run(List.of("chown", "-R", NOBODY + ":" + NOBODY, directory.toString()));
        }
    }

    /** Unlike su, setpriv becomes the command, so signals reach the server itself. */
    public static List<String> command(String... words) {
        List<String> command = new ArrayList<>();
        if (ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.addAll(List.of(words));
        return command;
    }
}
