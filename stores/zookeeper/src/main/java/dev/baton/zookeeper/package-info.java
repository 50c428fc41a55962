/**
 * Baton's store on ZooKeeper. Applications need only a {@code zookeeper://} URI or {@link
 * dev.baton.zookeeper.ZooKeeperStores}.
 */
@NullMarked
package dev.baton.zookeeper;

import org.jspecify.annotations.NullMarked;
