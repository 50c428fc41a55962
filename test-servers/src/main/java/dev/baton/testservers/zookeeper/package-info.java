/** Starts ZooKeeper servers on free loopback ports. */
@NullMarked
package dev.baton.testservers.zookeeper;

import org.jspecify.annotations.NullMarked;
