package dev.baton.torture.faults;

import java.util.function.Consumer;

/**
 * One kind of fault. Each step registers what undoes it with its {@link Round}.
 *
 * @param prepare runs before the victim takes the holds that the fault is aimed at, for example to stall replication
 * @param inject runs once the victim has them
 * @param solo whether it needs a victim that is otherwise well, and has to outlast a lease to show anything
 */
public record Fault(String name, Consumer<Round> prepare, Consumer<Round> inject, boolean solo) {

    static Fault of(String name, Consumer<Round> inject) {
        return new Fault(name, round -> {}, inject, false);
    }

    Fault after(Consumer<Round> preparation) {
        return new Fault(name, preparation, inject, solo);
    }

    Fault alone() {
        return new Fault(name, prepare, inject, true);
    }
}
