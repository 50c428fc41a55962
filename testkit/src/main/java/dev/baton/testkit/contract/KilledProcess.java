package dev.baton.testkit.contract;

import dev.baton.Baton;
import java.util.List;
import java.util.TimeZone;

/** The process that {@link KilledProcessSuite} kills. Its arguments are a store's URI, a name, and its roles. */
final class KilledProcess {
    static final String READY = "The victim plays all its roles";

    private KilledProcess() {}

    static String nameFor(Role role, String prefix) {
        return prefix + "/" + role;
    }

    public static void main(String[] args) throws InterruptedException {
        // Fourteen hours from UTC, so that a store which took local time for its own would expire or keep everything.
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Kiritimati"));
        Baton baton =
                Clients.builder(Clients.storeAt(args[0])).lease(Await.LEASE).connect();
        for (String role : List.of(args).subList(2, args.length)) {
            Role.valueOf(role).play(baton, nameFor(Role.valueOf(role), args[1]));
        }
        System.out.println(READY);
        Thread.currentThread().join();
    }
}
