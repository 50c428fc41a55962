package dev.baton.testkit;

import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * The network between two parties, carried by one or more {@link FaultProxy proxies}, and its possible faults.
 *
 * <p>No fault corrupts a stream: a connection delivers a prefix of what was sent, in order, as TCP does.
 */
public class Link {
    private final List<ProxyFaults> allFaults;

    Link(ProxyFaults faults) {
        allFaults = List.of(faults);
    }

    /** Combines links, so that each fault affects them all. */
    public Link(Collection<? extends Link> parts) {
        allFaults =
                parts.stream().flatMap((Link part) -> part.allFaults.stream()).toList();
    }

    /** Delays what is sent from now on by this much each way. Bytes in flight do not wait for one another. */
    public void delay(Duration eachWay) {
        delay(Direction.BOTH, eachWay);
    }

    public void delay(Direction direction, Duration delay) {
        allFaults.forEach(faults -> faults.delay(direction, delay.toNanos()));
    }

    /** A silent partition: stalls both directions. */
    public void stall() {
        stall(Direction.BOTH);
    }

    /** Holds back bytes and the end of the stream, on open and on new connections, until {@link #resume}. */
    public void stall(Direction direction) {
        allFaults.forEach(faults -> faults.stall(direction, true));
    }

    /** Stalls only the connections that are open now, so that a client which reconnects overtakes its own requests. */
    public void stallOpenConnections(Direction direction) {
        allFaults.forEach(faults -> faults.stall(direction, false));
    }

    /** Ends every stall and delivers what was held, even if its sender has gone since. */
    public void resume() {
        allFaults.forEach(ProxyFaults::resume);
    }

    /** Lets requests through and discards replies until {@link #heal}, which cuts the connections that lost any. */
    public void swallowReplies() {
        allFaults.forEach(ProxyFaults::swallowReplies);
    }

    /** Discards the next reply on each proxy and cuts its connection: the server has acted, and the client cannot know. */
    public void cutAtNextReply() {
        allFaults.forEach(ProxyFaults::cutAtNextReply);
    }

    /** Closes the open connections and forgets what they held. New ones are accepted. */
    public void cut() {
        allFaults.forEach(faults -> faults.forEachConnection(Connection::cut));
    }

    /** Closes only the client's side of the open connections. Requests that are held still arrive on {@link #resume}. */
    public void cutClientSide() {
        allFaults.forEach(faults -> faults.forEachConnection(Connection::cutClientSide));
    }

    /** Cuts the open connections, and resets each new one until {@link #heal}. */
    public void refuse() {
        allFaults.forEach(ProxyFaults::refuse);
    }

    /** Ends every fault, delay included. */
    public void heal() {
        allFaults.forEach(ProxyFaults::heal);
    }

    public int openConnections() {
        return allFaults.stream().mapToInt(ProxyFaults::openConnections).sum();
    }

    /** Returns how many connections were ever relayed. */
    public int totalConnections() {
        return allFaults.stream().mapToInt(ProxyFaults::totalConnections).sum();
    }

    /** Returns how many bytes are stalled or delayed now, so that a test can wait until its request is caught. */
    public long heldBytes(Direction direction) {
        return allFaults.stream()
                .mapToLong(faults -> faults.heldBytes(direction))
                .sum();
    }
}
