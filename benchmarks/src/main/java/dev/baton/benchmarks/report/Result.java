package dev.baton.benchmarks.report;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * One workload on one store. Its scores come from alternating rounds of one run, so only they may be compared.
 *
 * @param operationUnit what {@link Score#storeOperations} counts on this store
 */
public record Result(String store, String workload, String conditions, String operationUnit, List<Score> scores) {

    /** Returns the score of Baton's blocking API, if that was measured. */
    Optional<Score> baton() {
        return scores.stream()
                .filter(score -> score.contender().equals("Baton"))
                .findFirst();
    }

    public Optional<Score> fastestPeer() {
        return scores.stream()
                .filter(score -> score.role() == Score.Role.PEER)
                .max(Comparator.comparing(Score::median));
    }
}
