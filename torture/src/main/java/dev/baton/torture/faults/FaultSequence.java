package dev.baton.torture.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Gives faults in a seeded order, each once before any comes again, so that even a short run has variety. */
final class FaultSequence {
    private final List<Fault> faults;
    private final Random random;
    private int taken;

    FaultSequence(List<Fault> faults, Random random) {
        this.faults = new ArrayList<>(faults);
        this.random = random;
    }

    boolean isEmpty() {
        return faults.isEmpty();
    }

    Optional<Fault> next() {
        if (faults.isEmpty()) {
            return Optional.empty();
        }
        if (taken % faults.size() == 0) {
            Collections.shuffle(faults, random);
        }
        return Optional.of(faults.get(taken++ % faults.size()));
    }
}
