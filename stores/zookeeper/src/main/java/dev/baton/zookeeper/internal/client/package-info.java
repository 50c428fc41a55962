/** The ZooKeeper session: requests as futures, watches, the server's clock, and the one lock that guards the store's state. */
@NullMarked
package dev.baton.zookeeper.internal.client;

import org.jspecify.annotations.NullMarked;
