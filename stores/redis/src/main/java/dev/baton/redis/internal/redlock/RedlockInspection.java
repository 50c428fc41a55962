package dev.baton.redis.internal.redlock;

import static java.util.Comparator.comparing;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.groupingBy;

import dev.baton.inspect.Finding;
import dev.baton.redis.internal.store.Listings;
import dev.baton.redis.internal.store.RedisStore;
import dev.baton.spi.Page;
import dev.baton.spi.StoredClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Redlock's servers as one store. That store has a claim if a majority of the servers have it. */
record RedlockInspection(Quorum quorum) {
    CompletableFuture<List<StoredClaim>> inspect(String name) {
        return askAll(name).thenApply(this::agreed);
    }

    private CompletableFuture<Quorum.Votes<List<StoredClaim>>> askAll(String name) {
        return quorum.<List<StoredClaim>>ask(node -> node.inspect(name), votes -> false)
                .thenApply(Quorum.Votes::requireMajority);
    }

    private List<StoredClaim> agreed(Quorum.Votes<List<StoredClaim>> votes) {
        return votes
                .answers()
                .flatMap(List::stream)
                .collect(groupingBy(stored -> stored.claim().id()))
                .values()
                .stream()
                .filter(copies -> copies.size() >= quorum.majority)
                .map(copies ->
                        copies.stream().max(comparing(StoredClaim::grant)).orElseThrow())
                .sorted(comparing(StoredClaim::grant))
                .toList();
    }

    /**
     * Lists just enough servers that every majority includes one of them. A name is listed with the first of these that
     * has it and was not skipped for being silent. The cursor starts with the skipped servers, one bit for each.
     */
    CompletableFuture<Page<StoredClaim>> list(String prefix, @Nullable String cursor) {
        String[] sides = cursor == null ? new String[] {"0", null} : cursor.split(":", 2);
        AtomicLong skipped = new AtomicLong(Long.parseLong(sides[0]));
        Listings.Parts<StoredClaim> server =
                (node, place) -> pageOf(node, prefix, place).thenCompose(page -> {
                    if (page.isPresent()) {
                        return firstSeenOn(node, page.get(), skipped.get());
                    }
                    skipped.set(skipped.get() | (1L << node));
                    return completedFuture(new Page<>(List.of(), null));
                });
        return Listings.across(quorum.nodes.size() - quorum.majority + 1, sides[1], server)
                .thenApply(page -> new Page<>(page.items(), page.next() == null ? null : skipped + ":" + page.next()));
    }

    /** A server that does not answer has no page, as long as a majority does. */
    private CompletableFuture<Optional<Page<StoredClaim>>> pageOf(int node, String prefix, @Nullable String place) {
        RedisStore wanted = quorum.nodes.get(node);
        return quorum.<Page<StoredClaim>>ask(
                        each -> each.equals(wanted)
                                ? each.list(prefix, place)
                                : each.time().thenApply(alive -> new Page<>(List.of(), null)),
                        votes -> votes.of(node) != null)
                .thenApply(votes ->
                        Optional.ofNullable((votes.of(node) == null ? votes.requireMajority() : votes).of(node)));
    }

    private CompletableFuture<Page<StoredClaim>> firstSeenOn(int node, Page<StoredClaim> page, long skipped) {
        List<CompletableFuture<List<StoredClaim>>> names = page.items().stream()
                .map(stored -> stored.claim().name())
                .distinct()
                .map(name -> askAll(name)
                        .thenApply(
                                votes -> isListedBefore(node, votes, skipped) ? List.<StoredClaim>of() : agreed(votes)))
                .toList();
        return Listings.concat(names).thenApply(claims -> new Page<>(claims, page.next()));
    }

    private static boolean isListedBefore(int node, Quorum.Votes<List<StoredClaim>> votes, long skipped) {
        return IntStream.range(0, node)
                .filter(earlier -> (skipped & (1L << earlier)) == 0)
                .mapToObj(votes::of)
                .anyMatch(claims -> claims != null && !claims.isEmpty());
    }

    CompletableFuture<List<Finding>> diagnose() {
        return quorum.ask(RedisStore::diagnose, votes -> false).thenApply(votes -> {
            List<Finding> findings = new ArrayList<>(votes.requireMajority()
                    .answers()
                    .flatMap(List::stream)
                    .distinct()
                    .toList());
            long answering = votes.answers().count();
            String detail =
                    answering + " of " + quorum.nodes.size() + " servers answer, and " + quorum.majority + " must";
            findings.add(
                    answering == quorum.nodes.size()
                            ? Finding.ok("quorum", detail)
                            : Finding.warning("quorum", detail, "Bring the others back before more fail"));
            return findings;
        });
    }
}
