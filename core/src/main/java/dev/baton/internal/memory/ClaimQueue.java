package dev.baton.internal.memory;

import dev.baton.spi.Answer;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreContext;
import dev.baton.spi.StoredClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One name's claims in order of arrival: first the granted ones, then those that wait. */
final class ClaimQueue {
    private static final String TERM = "";

    private final MemoryServer server;
    private final Map<String, Entry> granted = new LinkedHashMap<>(2);
    private final Map<String, Entry> waiting = new LinkedHashMap<>(2);
    private long grantedWeight;
    /** No granted claim expires before this, so until then there is no need to look at them. */
    private Instant firstExpiry = Instant.MAX;

    private final class Entry {
        final StoreContext client;
        Claim claim;
        Instant since = server.now();
        Instant expires;
        long grant;
        boolean revoked;

        Entry(Claim claim, StoreContext client) {
            this.claim = claim;
            this.client = client;
            this.expires = server.now().plus(client.lease());
        }

        boolean isLive() {
            return expires.isAfter(server.now());
        }
    }

    ClaimQueue(MemoryServer server) {
        this.server = server;
    }

    boolean isEmpty() {
        return granted.isEmpty() && waiting.isEmpty();
    }

    Answer claim(Claim claim, boolean queue, StoreContext client) {
        if (find(claim.id()) != null) {
            return renew(claim);
        }
        Entry head = head();
        if (head != null && head.claim.capacity() != claim.capacity()) {
            return new Answer.Mismatch(head.claim.capacity());
        }
        Entry entry = new Entry(claim, client);
        if (waiting.isEmpty() && fits(entry)) {
            grant(entry);
        } else if (queue) {
            waiting.put(claim.id(), entry);
        } else {
            return new Answer.Busy(Duration.ZERO, holderLabel());
        }
        return standing(entry);
    }

    Answer renew(Claim claim) {
        Entry entry = find(claim.id());
        if (entry == null || !entry.isLive()) {
            return new Answer.Gone();
        }
        if (entry.revoked) {
            return new Answer.Revoked();
        }
        int weight = Math.min(entry.claim.weight(), claim.weight());
        grantedWeight -= entry.grant == 0 ? 0 : entry.claim.weight() - weight;
        entry.claim = new Claim(claim.name(), claim.id(), weight, entry.claim.capacity(), claim.label());
        entry.expires = server.now().plus(entry.client.lease());
        settle();
        return standing(entry);
    }

    boolean release(String id) {
        Entry holder = granted.remove(id);
        grantedWeight -= holder == null ? 0 : holder.claim.weight();
        boolean found = waiting.remove(id) != null || holder != null;
        settle();
        return found;
    }

    boolean revoke(String id) {
        Entry holder = granted.get(id);
        if (holder != null) {
            holder.revoked = true;
            server.afterwards(() -> holder.client.listener().wake(id));
        }
        return holder != null;
    }

    List<StoredClaim> live() {
        Instant now = server.now();
        return Stream.concat(granted.values().stream(), waiting.values().stream())
                .filter(Entry::isLive)
                .map(e -> new StoredClaim(e.claim, e.grant, e.revoked, e.since, now, Duration.between(now, e.expires)))
                .toList();
    }

    /** Drops expired claims from the front, and grants what then fits. */
    void settle() {
        if (!firstExpiry.isAfter(server.now())) {
            granted.values().removeIf(entry -> !entry.isLive());
            grantedWeight = granted.values().stream()
                    .mapToLong(entry -> entry.claim.weight())
                    .sum();
            firstExpiry = granted.values().stream()
                    .map(entry -> entry.expires)
                    .min(Instant::compareTo)
                    .orElse(Instant.MAX);
        }
        for (Iterator<Entry> queue = waiting.values().iterator(); queue.hasNext(); ) {
            Entry next = queue.next();
            if (next.isLive() && !fits(next)) {
                return;
            }
            queue.remove();
            if (next.isLive()) {
                grant(next);
                server.afterwards(
                        () -> next.client.listener().granted(next.claim.id(), next.grant, TERM, Answer.UNKNOWN));
            }
        }
    }

    private boolean fits(Entry entry) {
        return grantedWeight + entry.claim.weight() <= entry.claim.capacity();
    }

    private void grant(Entry entry) {
        entry.grant = server.nextGrant();
        entry.since = server.now();
        granted.put(entry.claim.id(), entry);
        grantedWeight += entry.claim.weight();
        firstExpiry = entry.expires.isBefore(firstExpiry) ? entry.expires : firstExpiry;
    }

    private Answer standing(Entry entry) {
        Duration lease = entry.client.lease();
        if (entry.grant != 0) {
            return new Answer.Granted(entry.grant, lease);
        }
        Instant nextWaiterExpires = waiting.values().iterator().next().expires;
        Instant change = nextWaiterExpires.isBefore(firstExpiry) ? nextWaiterExpires : firstExpiry;
        return new Answer.Waiting(lease, Duration.between(server.now(), change), TERM, holderLabel());
    }

    private @Nullable Entry find(String id) {
        return granted.containsKey(id) ? granted.get(id) : waiting.get(id);
    }

    /** Once settled, a queue that is not empty starts with a granted claim. */
    private @Nullable Entry head() {
        return granted.isEmpty() ? null : granted.values().iterator().next();
    }

    private @Nullable String holderLabel() {
        Entry head = head();
        return head == null ? null : head.claim.label();
    }
}
