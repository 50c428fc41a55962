package dev.baton.testkit.contract;

import dev.baton.Baton;
import java.util.List;
import java.util.TimeZone;

/** The process that {@link KilledProcessSuite} kills. Its arguments are a store's URI, a name, and its roles. */
final class KilledProcess {
    static final String READY = "All roles have been started";

    private KilledProcess() {}

    static String nameFor(Role role, String prefix) {
        return prefix + "/" + role;
    }

    public static void main(String[] args) throws InterruptedException {
        // Fourteen hours from UTC, so that the test fails if a store mixes up local time and its own.
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Kiritimati"));
        Baton baton =
                Clients.builder(Clients.storeAt(args[0])).lease(Await.LEASE).connect();
        for (String role : List.of(args).subList(2, args.length)) {
            Role.valueOf(role).start(baton, nameFor(Role.valueOf(role), args[1]));
        }
        System.out.println(READY);
        Thread.currentThread().join();
    }
}
