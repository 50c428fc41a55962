package dev.baton.internal.runtime;

import dev.baton.Owner;
import dev.baton.internal.codec.Label;
import dev.baton.internal.codec.StoredOwner;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Identifies a client. The store knows it by its ids, and operators know it by application, host and process. */
public final class ClientIdentity {
    private static final String HOST = hostName();
    private static final long PID = ProcessHandle.current().pid();

    private final LongSupplier randomness;
    private final String clientId;
    private final String application;
    private final String processFields;

    public ClientIdentity(@Nullable String application, LongSupplier randomness) {
        this.randomness = randomness;
        this.clientId = HexFormat.of().toHexDigits(randomness.getAsLong());
        this.application = application == null || application.isEmpty() ? mainName() : application;
        this.processFields = Label.processFields(this.application, HOST, PID);
    }

    /**
     * Returns numbers that differ even between processes that were cloned from one snapshot. Clones share all that was
     * drawn before, so each draw stirs in both clocks at their finest resolution. One reading that differs separates the
     * clones for good. Asking the operating system instead would read a file on the caller's event loop.
     */
    public static LongSupplier freshRandomness() {
        AtomicLong state = new AtomicLong(new SecureRandom().nextLong());
        return () -> state.updateAndGet(previous -> {
            Instant wall = Instant.now();
            return stir(stir(stir(previous, System.nanoTime()), wall.getEpochSecond()), wall.getNano());
        });
    }

    private static long stir(long state, long input) {
        return new SplittableRandom(state ^ input).nextLong();
    }

    public String clientId() {
        return clientId;
    }

    /** Returns an id that no client has used or will use. It is drawn now, because clones share the client id. */
    public String nextId() {
        return clientId + "-" + Long.toUnsignedString(randomness.getAsLong(), Character.MAX_RADIX);
    }

    public Owner owner(String thread) {
        return new StoredOwner(application, HOST, PID, thread);
    }

    /** Encodes the label of a claim of this client. */
    public String label(Label label) {
        return label.encode(processFields);
    }

    /** Virtual threads have no name unless they are given one. */
    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    public static String nameOf(Thread thread) {
        String name = thread.getName();
        return name.isEmpty() ? "#" + thread.getId() : name;
    }

    /** Uses only the first word of the command, because its arguments may contain passwords. */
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
