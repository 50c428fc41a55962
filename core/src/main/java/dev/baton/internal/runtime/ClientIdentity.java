package dev.baton.internal.runtime;

import dev.baton.Owner;
import dev.baton.internal.codec.Fields;
import dev.baton.internal.codec.Label;
import dev.baton.internal.codec.StoredOwner;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Who this client is: to the store by its ids, and to operators by application, host and process. */
public final class ClientIdentity {
    private static final String HOST = hostName();
    private static final long PID = ProcessHandle.current().pid();

    private final String clientId = HexFormat.of().toHexDigits(new SecureRandom().nextLong());

    private final String application;
    private final String processFields;
    private final AtomicLong lastId = new AtomicLong();

    public ClientIdentity(@Nullable String application) {
        this.application = application == null || application.isEmpty() ? mainName() : application;
        this.processFields = Label.processFields(this.application, HOST, PID);
    }

    public String clientId() {
        return clientId;
    }

    /** Returns an id that no client has used or will use. */
    public String nextId() {
        return clientId + "-" + Long.toString(lastId.incrementAndGet(), Character.MAX_RADIX);
    }

    public Owner owner(String thread) {
        return new StoredOwner(application, HOST, PID, thread);
    }

    /** Starts a label that names this process and one of its threads. */
    public Fields.Writer label(String thread) {
        return Label.start(processFields, thread);
    }

    /** Virtual threads have no name unless they are given one. */
    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    public static String nameOf(Thread thread) {
        String name = thread.getName();
        return name.isEmpty() ? "#" + thread.getId() : name;
    }

    /** Only the first word of the command: its arguments may hold passwords. */
    private static String mainName() {
        String main = System.getProperty("sun.java.command", "java").split(" ", 2)[0];
        return main.substring(Math.max(main.lastIndexOf('/'), main.lastIndexOf('\\')) + 1);
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException unresolved) {
            return System.getenv().getOrDefault("HOSTNAME", "unknown");
        }
    }
}
