package dev.baton.support;

import dev.baton.LimitExceededException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The requests that wait to be sent to a store in batches. Renewals and releases go first, so that no crowd of new claims
 * can cost a hold. They never overtake an earlier request about the same claim. Any thread may call this class.
 *
 * @param <T> a request
 */
public final class BatchQueue<T> {
    /** The name of the limit, as {@link LimitExceededException} reports it. */
    public static final String LIMIT_NAME = "queued requests";

    /** How many requests for new work may wait, unless the store chooses another number. */
    public static final int DEFAULT_LIMIT = 250_000;

    private final int limit;
    private final Function<T, ?> subjectOf;
    private final Deque<T> urgent = new ArrayDeque<>(2);
    private final Deque<T> ordinary = new ArrayDeque<>(2);
    private final Map<Object, Integer> ordinaryBySubject = new HashMap<>();

    /**
     * Makes an empty queue.
     *
     * @param subjectOf returns what a request is about, such as its claim's id. Requests with equal subjects keep their
     *     order
     */
    public BatchQueue(int limit, Function<T, ?> subjectOf) {
        this.limit = limit;
        this.subjectOf = subjectOf;
    }

    /**
     * Adds a request for new work, such as a claim or a read.
     *
     * @throws LimitExceededException if too many are waiting
     */
    public synchronized void add(T request) {
        if (ordinary.size() >= limit) {
            throw new LimitExceededException(
                    LIMIT_NAME,
                    "This client has reached its limit of " + limit
                            + " queued requests to the store. Make fewer calls at once, or try again later.");
        }
        addOrdinary(request);
    }

    /** Adds a renewal or a release. It is never refused, because the claims that were accepted bound their number. */
    public synchronized void addUrgent(T request) {
        if (!ordinary.isEmpty() && ordinaryBySubject.containsKey(subjectOf.apply(request))) {
            addOrdinary(request);
        } else {
            urgent.add(request);
        }
    }

    /** Removes and returns the next batch, which may be empty. */
    public List<T> take(int maxSize) {
        return take(maxSize, request -> true);
    }

    /** Removes and returns the next batch. It ends before the first request that {@code mayGo} refuses. */
    public synchronized List<T> take(int maxSize, Predicate<T> mayGo) {
        List<T> batch = new ArrayList<>(Math.min(maxSize, size()));
        while (batch.size() < maxSize && !urgent.isEmpty() && mayGo.test(urgent.element())) {
            batch.add(urgent.remove());
        }
        while (batch.size() < maxSize && urgent.isEmpty() && !ordinary.isEmpty() && mayGo.test(ordinary.element())) {
            batch.add(removeOrdinary());
        }
        return batch;
    }

    /** Puts requests that had no effect back at the front, in their order. */
    public synchronized void putBack(List<T> batch) {
        for (int i = batch.size() - 1; i >= 0; i--) {
            urgent.addFirst(batch.get(i));
        }
    }

    /** Removes and returns the oldest requests, urgent or not, for as long as they are overdue. */
    public synchronized List<T> takeOverdue(Predicate<T> isOverdue) {
        List<T> overdue = new ArrayList<>();
        while (!urgent.isEmpty() && isOverdue.test(urgent.element())) {
            overdue.add(urgent.remove());
        }
        while (!ordinary.isEmpty() && isOverdue.test(ordinary.element())) {
            overdue.add(removeOrdinary());
        }
        return overdue;
    }

    /** Returns how many requests wait. */
    public synchronized int size() {
        return urgent.size() + ordinary.size();
    }

    /** Tells whether the next batch starts with a renewal or a release. */
    public synchronized boolean hasUrgent() {
        return !urgent.isEmpty();
    }

    /** Tells whether no request waits. */
    public boolean isEmpty() {
        return size() == 0;
    }

    private void addOrdinary(T request) {
        ordinaryBySubject.merge(subjectOf.apply(request), 1, Integer::sum);
        ordinary.add(request);
    }

    private T removeOrdinary() {
        T request = ordinary.remove();
        ordinaryBySubject.computeIfPresent(subjectOf.apply(request), (subject, count) -> count == 1 ? null : count - 1);
        return request;
    }
}
