package dev.baton.jdbc.internal.queue;

import dev.baton.jdbc.internal.connection.Database;
import dev.baton.jdbc.internal.connection.Session;
import dev.baton.jdbc.internal.connection.Worker;
import dev.baton.jdbc.internal.schema.FailoverGuard;
import dev.baton.jdbc.internal.sql.Key;
import dev.baton.spi.Claim;
import dev.baton.spi.StoreContext;
import dev.baton.support.Effects;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a batch of operations in one transaction, and reports to their callers after it has committed. */
public final class QueueBatcher implements Worker.Handler<Operation<?>> {
    private static final int MAX_SKIPS = 2;
    private static final int MAX_SUMMARIES = 10_000;

    private final Database database;
    private final FailoverGuard guard;
    private final GrantPoller poller;
    private final StoreContext context;
    private final Shortcuts shortcuts;
    private final Map<Key, SqlQueue.HolderSummary> summaries = new HashMap<>();
    private @Nullable Session lastSession;
    private long lastEpoch;

    public QueueBatcher(Database database, FailoverGuard guard, GrantPoller poller, StoreContext context) {
        this.database = database;
        this.guard = guard;
        this.poller = poller;
        this.context = context;
        this.shortcuts = new Shortcuts(guard, context.lease());
    }

    @Override
    public void run(List<Operation<?>> operations, long deadline) {
        int[] attempts = {0};
        Runnable report = database.run(deadline, session -> attempt(session, operations, attempts[0]++));
        report.run();
        if (operations.size() == 1) {
            shortcuts.learnFrom(operations.get(0));
        }
    }

    private Runnable attempt(Session session, List<Operation<?>> operations, int attempt) throws SQLException {
        guard.verify(session);
        Operation<?> first = operations.get(0);
        Object outcome = operations.size() == 1 && attempt == 0 ? shortcuts.attempt(session, first) : null;
        if (outcome != null) {
            return () -> first.completeWith(outcome, poller);
        }
        return transact(session, operations, bucketsToAwait(session, operations, attempt));
    }

    /**
     * A batch skips the buckets that other transactions have, so that one busy name holds up no other, and so that
     * clients commit side by side. It waits if it needs only one bucket, or for an operation that was skipped too often.
     * After a wait has timed out it skips again, which lets the requests that have arrived meanwhile go ahead.
     */
    private static Set<Integer> bucketsToAwait(Session session, List<Operation<?>> operations, int attempt) {
        Operation<?> oldest = operations.get(0);
        if (!session.dialect().canSkipLocked()) {
            return operations.stream().map(operation -> operation.bucket).collect(Collectors.toSet());
        }
        boolean waits =
                oldest.skipped >= MAX_SKIPS || operations.stream().allMatch(other -> other.bucket == oldest.bucket);
        if (waits && attempt % 2 == 0) {
            oldest.skipped = 0;
            return Set.of(oldest.bucket);
        }
        return Set.of();
    }

    private Runnable transact(Session session, List<Operation<?>> operations, Set<Integer> awaited)
            throws SQLException {
        dropOutdatedSummaries(session);
        QueueTransaction transaction = new QueueTransaction(session, guard, context.lease(), summaries);
        Effects reports = new Effects();
        for (Operation<?> operation : transaction.begin(operations, awaited)) {
            reports.add(operation.apply(transaction.queue(operation.key), poller));
        }
        List<String> channels = new ArrayList<>();
        List<String> payloads = new ArrayList<>();
        for (ClaimRow row : transaction.news()) {
            int waiting = transaction.queue(row.key()).countLoadedWaiters();
            reports.add(() -> poller.deliver(row.id(), row.place(), row.claim().revoked(), waiting));
            // The client's id is not enough to tell whose claim it is, since clones of one process share that id.
            if (!poller.isWaitingFor(row.id())) {
                for (String payload : NotificationListener.payloads(row, waiting)) {
                    channels.add(NotificationListener.channel(Claim.clientOf(row.id())));
                    payloads.add(payload);
                }
            }
        }
        transaction.commit(channels.isEmpty() ? List.of() : session.dialect().notify(channels, payloads));
        operations.forEach(operation -> operation.skipped++);
        return reports.take();
    }

    /** A summary describes the rows of one server in one epoch. */
    @SuppressWarnings("ReferenceEquality") // A new session may lead to a server that has restarted.
    private void dropOutdatedSummaries(Session session) {
        long epoch = context.lookOnly() ? 0 : guard.marker().epoch();
        if (session != lastSession || epoch != lastEpoch || summaries.size() > MAX_SUMMARIES) {
            summaries.clear();
        }
        lastSession = session;
        lastEpoch = epoch;
    }
}
