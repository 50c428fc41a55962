package dev.baton.internal.claims;

import dev.baton.internal.runtime.Moment;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The waiters of one {@link LocalQueue}, in order of arrival. It gives each its outcome, and wakes it after the step. */
final class WaiterList implements Iterable<Waiter> {
    private final OrderedSet<Waiter> all = new OrderedSet<>();

    /** The waiters whose wait is over. They stay only until it is known whether the lock is busy. */
    private final Set<Waiter> overdue = new OrderedSet<>();

    private final Consumer<Runnable> afterStep;

    WaiterList(Consumer<Runnable> afterStep) {
        this.afterStep = afterStep;
    }

    @Override
    public Iterator<Waiter> iterator() {
        return all.iterator();
    }

    Waiter first() {
        return all.first();
    }

    int size() {
        return all.size();
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    boolean contains(Waiter waiter) {
        return all.contains(waiter);
    }

    boolean anyOverdue() {
        return !overdue.isEmpty();
    }

    boolean allOverdue() {
        return overdue.size() == all.size();
    }

    void add(Waiter waiter) {
        all.add(waiter);
    }

    void markOverdue(Waiter waiter) {
        if (all.contains(waiter)) {
            overdue.add(waiter);
        }
    }

    /** Wakes the first waiter, so that it comes for a claim that is free. */
    void inviteFirst() {
        Waiter first = first();
        if (!first.invited) {
            afterStep.accept(first.wakeUp);
            first.invited = true;
        }
    }

    // The next two methods allocate first and change the waiter last, so a full heap cannot leave it half finished.

    void grant(Waiter waiter, ClaimState claim) {
        afterStep.accept(waiter.wakeUp);
        waiter.hold = claim.admit(waiter);
        remove(waiter);
    }

    /** Does nothing if the waiter has its outcome already. */
    void fail(Waiter waiter, Supplier<? extends RuntimeException> error) {
        if (all.contains(waiter)) {
            afterStep.accept(waiter.wakeUp);
            waiter.error = error;
            remove(waiter);
        }
    }

    private void remove(Waiter waiter) {
        all.remove(waiter);
        overdue.remove(waiter);
    }

    void failAllButFirst(int spared, Supplier<? extends RuntimeException> error) {
        all.stream().skip(spared).toList().forEach(waiter -> fail(waiter, error));
    }

    void failIf(Predicate<Waiter> condition, Function<Waiter, RuntimeException> error) {
        all.stream().filter(condition).toList().forEach(waiter -> fail(waiter, () -> error.apply(waiter)));
    }

    /**
     * Fails the overdue waiters that an answer of the store decides. An answer to a request from before a call began does
     * not decide that call.
     *
     * @param spared how many waiters at the front are left alone
     */
    void failOverdue(Moment asked, int spared, Function<Waiter, RuntimeException> error) {
        if (anyOverdue()) {
            List<Waiter> front = all.stream().limit(spared).toList();
            overdue.stream()
                    .filter(waiter -> asked.since(waiter.start) >= 0 && !front.contains(waiter))
                    .toList()
                    .forEach(waiter -> fail(waiter, () -> error.apply(waiter)));
        }
    }
}
