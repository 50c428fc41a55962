/**
 * This client's claims. A claim is an ephemeral sequential znode in the directory of its name. {@code Claims} keeps them
 * all, {@code QueueDirectory} creates and deletes their znodes, and {@code Waiters} decides when they are granted. All of
 * it runs under the store's {@code Monitor}, which handles ZooKeeper's replies in the order of the requests.
 */
@NullMarked
package dev.baton.zookeeper.internal.queue;

import org.jspecify.annotations.NullMarked;
