package dev.baton.spring.internal.lock;

import dev.baton.Hold;
import dev.baton.reactor.ReactorLocks;
import dev.baton.spring.LockInTransactionException;
import dev.baton.spring.internal.database.Libraries;
import dev.baton.spring.internal.reactive.ReactiveMethods;
import dev.baton.spring.internal.reactive.ReactiveTransactionGuard;
import dev.baton.spring.internal.transaction.TransactionSettings;
import dev.baton.support.Names;
import java.util.List;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import reactor.core.publisher.Flux;

/** Takes the lock for each subscription to a reactive method. */
final class ReactiveCall {
    private ReactiveCall() {}

    /** Even the names are found only at subscription, so that each failure reaches the subscriber. */
    static Object run(MethodInvocation invocation, LockedMethod method, Supplier<LockCall> call) {
        return ReactiveMethods.toResult(
                invocation,
                method.returns,
                Flux.deferContextual(context -> subscribe(call.get(), ReactorLocks.holds(context))));
    }

    private static Flux<Object> subscribe(LockCall call, List<Hold> outer) {
        TransactionSettings settings = call.method.transactions;
        boolean reenters = !call.takesPermits()
                && call.names.stream()
                        .allMatch(name ->
                                outer.stream().anyMatch(hold -> hold.tokens().containsKey(name)));
        if (!reenters) {
            call.refuseReentry();
        }
        Flux<Object> locked = ReactiveMethods.run(
                call.invocation, call.method.returns, settings.protection(), body -> AsyncCall.lock(call, outer, body));
        if (reenters || !Libraries.TRANSACTIONS || !settings.protection().guardsRows() || settings.suspendsCaller()) {
            return locked;
        }
        return ReactiveTransactionGuard.isTransactionActive()
                .flatMapMany(active -> active ? Flux.error(inTransaction(call)) : locked);
    }

    private static LockInTransactionException inTransaction(LockCall call) {
        return new LockInTransactionException("Cannot take the lock " + Names.quote(call.names.get(0))
                + " inside a reactive transaction, which would commit only after the release. Put @WithLock on the outermost"
                + " @Transactional method, or give the locked method propagation = REQUIRES_NEW. If the lock guards no rows"
                + " of this database, set @WithLock(guardsRows = false).");
    }
}
