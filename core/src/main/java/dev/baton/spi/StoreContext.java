package dev.baton.spi;

import java.time.Duration;

/**
 * What a store needs to know about the client that opens it.
 *
 * @param namespace matches {@code [a-z0-9][a-z0-9._-]{0,63}}; different namespaces share nothing
 * @param clientId 16 random characters of {@code [0-9a-f]}. Processes that were cloned from one snapshot have the same
 *     id, so it may route notifications but must never decide who holds
 * @param lease how long this client's claims last after each claim or renewal; other clients may use another
 * @param lookOnly true if the client makes no claims. Opening must then write nothing and wait for nothing, and should
 *     succeed on a store that is not set up or not safe, which lists as empty and is explained by {@link Store#diagnose}
 */
public record StoreContext(
        String namespace,
        String clientId,
        Duration lease,
        Duration requestTimeout,
        boolean lookOnly,
        StoreListener listener) {}
