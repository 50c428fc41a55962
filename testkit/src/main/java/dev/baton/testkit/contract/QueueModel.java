package dev.baton.testkit.contract;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import java.util.ArrayList;
import java.util.List;

/** A model of one name's queue. It gives the answers that every store must give. */
final class QueueModel {
    /** The live claims, in order of arrival. */
    final List<Entry> live = new ArrayList<>();

    /** Every claim that was ever stored, in order of arrival. */
    final List<Entry> history = new ArrayList<>();

    static final class Entry {
        final BareClient client;
        Claim claim;
        boolean revoked;

        /** The grant number, once the store has reported it. */
        long grant;

        Entry(BareClient client, Claim claim) {
            this.client = client;
            this.claim = claim;
        }
    }

    Class<? extends Answer> claim(Entry entry, boolean queue) {
        if (!live.isEmpty() && live.get(0).claim.capacity() != entry.claim.capacity()) {
            return Answer.Mismatch.class;
        }
        live.add(entry);
        if (!queue && !isGranted(entry)) {
            live.remove(entry);
            return Answer.Busy.class;
        }
        history.add(entry);
        return expectedAnswer(entry);
    }

    Class<? extends Answer> expectedAnswer(Entry entry) {
        if (!live.contains(entry)) {
            return Answer.Gone.class;
        }
        if (entry.revoked) {
            return Answer.Revoked.class;
        }
        return isGranted(entry) ? Answer.Granted.class : Answer.Waiting.class;
    }

    boolean isGranted(Entry entry) {
        long weight = live.subList(0, live.indexOf(entry) + 1).stream()
                .mapToLong(ahead -> ahead.claim.weight())
                .sum();
        return weight <= entry.claim.capacity();
    }

    static boolean conflict(Claim one, Claim other) {
        return one.weight() == one.capacity()
                || other.weight() == other.capacity()
                || (long) one.weight() + other.weight() > Math.max(one.capacity(), other.capacity());
    }
}
