/**
 * The store on SQL. Nothing here or below is API.
 *
 * <p>To follow a claim: {@code JdbcStore} hands it to the {@code Worker}, which gives all pending requests to the {@code
 * QueueBatcher}. A {@code QueueTransaction} locks the buckets of their names and reads the front of each queue. The
 * shared {@code QueueRules} then run in memory on each {@code SqlQueue}, and the transaction writes what has changed.
 */
@NullMarked
package dev.baton.jdbc.internal;

import org.jspecify.annotations.NullMarked;
