package dev.baton.spi;

import java.time.Duration;

/**
 * Where a store keeps the locks, and whether it grants them now.
 *
 * @param location the server, and the database and schema if it has any, in words for an operator and with no password
 * @param pausedFor the least time until the store grants again, or zero if it is granting
 */
public record StoreStatus(String location, Duration pausedFor) {}
